import type { Finding } from "../../core/model/answer.ts";
import type { Usage } from "../../core/model/basics.ts";
import type { Assessment, PlacedFinding } from "../../core/model/ledger.ts";
import type { Outcome, Result } from "../../core/model/task.ts";
import { cut, LIMITS, oneLine } from "../../core/text.ts";
import { boundEvidence } from "../evidence/bound-evidence.ts";
import { type Bound, boundHandoff, boundPaths, isTooLarge, LARGEST_DATA } from "./handoff.ts";
import { redact } from "./secrets.ts";

const MOST_FINDINGS = 30;
const MOST_FOLLOW_UPS = 3;
const LONGEST_PATH = 500;
/** Text is redacted before it is cut, or a cut could leave most of a secret and make it unrecognisable. */
const LONGEST_SCANNED = 200_000;

/** Rebuilds a result from its known fields alone, with every text redacted and within its limit. */
export async function boundResult(
  { task, number, usage, outcome }: Result,
  secrets: string[],
): Promise<Result> {
  return {
    version: 1,
    task,
    number,
    usage: boundUsage(usage),
    outcome: await boundOutcome(outcome, boundWith(secrets)),
  };
}

export function boundWith(secrets: string[]): Bound {
  return async (text, limit) => cut(await redact(cut(text, LONGEST_SCANNED), secrets), limit);
}

/** A pass that lists a blocker is not a pass. */
export function settleVerdict(verdict: Assessment["verdict"], findings: Finding[]): Assessment["verdict"] {
  return findings.some(isBlocker) ? "changes" : verdict;
}

function isBlocker({ severity }: Finding): boolean {
  return severity?.trim().toLowerCase() === "blocker";
}

function boundUsage({ usd, outputTokens, unpricedTokens, estimated, reckoned }: Usage): Usage {
  const amount = (value: number) => (Number.isFinite(value) ? Math.max(0, value) : 0);
  return {
    usd: amount(usd),
    outputTokens: Math.round(amount(outputTokens)),
    unpricedTokens: Math.round(amount(unpricedTokens)),
    estimated,
    ...(reckoned && { reckoned }),
  };
}

async function boundOutcome(outcome: Outcome, bound: Bound): Promise<Outcome> {
  const handoff =
    outcome.kind === "built"
      ? outcome.work.handoff
      : outcome.kind === "reported"
        ? outcome.handoff
        : undefined;
  if (isTooLarge(handoff))
    return { kind: "failed", detail: `The agent's \`data\` has more than ${LARGEST_DATA} characters.` };
  switch (outcome.kind) {
    case "built": {
      const { commit, summary, title, body, checkExcused, retouched } = outcome.work;
      const work = {
        commit,
        summary: await bound(summary, LIMITS.summary),
        title: oneLine(await bound(title, LIMITS.title)),
        body: await bound(body, LIMITS.pullBody),
        ...(checkExcused && { checkExcused }),
        ...(await boundEvidence(outcome.work, bound)),
        ...(handoff && { handoff: await boundHandoff(handoff, bound) }),
        ...(retouched && { retouched: await boundPaths(retouched, bound) }),
      };
      return { kind: "built", work };
    }
    case "reviewed":
      return { kind: "reviewed", ...(await boundAssessment(outcome, bound)) };
    case "reported":
      return { kind: "reported", handoff: await boundHandoff(outcome.handoff, bound) };
    case "stopped":
      return { kind: "stopped", reason: outcome.reason, detail: await bound(outcome.detail, LIMITS.summary) };
    case "failed":
      return { kind: "failed", detail: await bound(outcome.detail, LIMITS.summary) };
    case "postponed": {
      const pause = outcome.pause && { cause: outcome.pause.cause, until: outcome.pause.until };
      return {
        kind: "postponed",
        detail: await bound(outcome.detail, LIMITS.summary),
        ...(pause && { pause }),
        ...(outcome.ifItLasts && { ifItLasts: outcome.ifItLasts }),
      };
    }
    case "released":
      return { kind: "released" };
  }
}

async function boundAssessment(
  { verdict, summary, findings, followUps }: Assessment,
  bound: Bound,
): Promise<Assessment> {
  const ranked =
    findings.length > MOST_FINDINGS
      ? findings.toSorted((a, b) => Number(isBlocker(b)) - Number(isBlocker(a)))
      : findings;
  const marks = [
    findings.length > MOST_FINDINGS && `\n\n[… cut: ${findings.length} findings in all]`,
    followUps.length > MOST_FOLLOW_UPS && `\n\n[… cut: ${followUps.length} follow-ups in all]`,
  ]
    .filter(Boolean)
    .join("");
  return {
    verdict: settleVerdict(verdict, findings),
    summary: (await bound(summary, LIMITS.summary - marks.length)) + marks,
    findings: await Promise.all(
      ranked.slice(0, MOST_FINDINGS).map((finding) => boundFinding(finding, bound)),
    ),
    followUps: await Promise.all(
      followUps.slice(0, MOST_FOLLOW_UPS).map(async ({ title, body }) => ({
        title: oneLine(await bound(title, LIMITS.title)),
        body: await bound(body, LIMITS.summary),
      })),
    ),
  };
}

async function boundFinding(finding: PlacedFinding, bound: Bound): Promise<PlacedFinding> {
  const path = finding.path && oneLine(await bound(finding.path, LONGEST_PATH));
  const line = Number.isSafeInteger(finding.line) && Number(finding.line) > 0 ? finding.line : undefined;
  return {
    message: await bound(finding.message, LIMITS.finding),
    ...(path && { path }),
    ...(line && { line }),
    ...(finding.severity && { severity: oneLine(await bound(finding.severity, 60)) }),
    inline: finding.inline && !!path && path === finding.path && !!line,
  };
}
