import type { Item } from "../item.ts";
import type { AuditFinding } from "../model/campaign.ts";
import type { RouteStep } from "../model/route.ts";
import { receiptOf } from "../receipt.ts";
import { renderSchemaError } from "../schema-error.ts";
import {
  fileSuggestion,
  gistOf,
  onceForSuggestion,
  openIssueLike,
  suggestedGists,
} from "../show/suggestions.ts";
import { cut, LIMITS, oneLine } from "../text.ts";
import { isFindings } from "../validators.generated.js";
import type { StepAction } from "./actions.ts";
import { noteOf, previousHandoff } from "./progress.ts";
import { sendBack } from "./send-back.ts";
import { writing } from "./writing.ts";

const SEVERITIES: AuditFinding["severity"][] = ["critical", "high", "medium", "low"];
const MOST_FILED = 10;
const MOST_LISTED = 30;
const MOST_RECALLED = 100;

/** Hands on what has been suggested before. Only an agent can tell the same finding in other words. */
export function recallSuggestions({ board }: Item): ReturnType<StepAction> {
  const lines = suggestedGists(board)
    .slice(-MOST_RECALLED)
    .map((gist) => `- ${gist.replaceAll("-", " ")}`);
  const list =
    lines.length > 0 ? `Suggested before:\n\n${lines.join("\n")}` : "Nothing was suggested before.";
  return { handoff: noteOf(cut(list, LIMITS.pullBody)) };
}

/** Files the worst of the last step's findings as suggestions, and hands on the ranked list of them all. */
export function suggest(item: Item, step: RouteStep): ReturnType<StepAction> {
  const { board, job } = item;
  const handed = previousHandoff(item, step);
  // A person has done that step, or skipped it.
  if (!handed?.data) return {};
  const { data, summary, decisions, risks, evidence } = handed;
  if (!isFindings(data)) return sendBack(item, handed, [renderSchemaError(isFindings)]);

  const findings = rank(data.findings);
  const filed = findings.slice(0, MOST_FILED).map((finding) => {
    const receipt = receiptOf(board, onceForSuggestion(job, finding.title));
    return { finding, receipt, number: openIssueLike(board, finding.title)?.number ?? receipt?.number };
  });
  const due = filed.filter(({ number, receipt }) => !number && (receipt?.state ?? "unsure") === "unsure");
  const writes = due.flatMap(({ finding }) => {
    const body = `Severity: ${finding.severity}. In ${renderPlace(finding)}.\n\n${cut(finding.detail, LIMITS.summary)}`;
    return fileSuggestion(item, { title: finding.title, body }, `the audit in #${job.number}`);
  });
  if (due.length > 0) return writing(item, step, writes);

  const lines = findings.map((finding, at) => {
    const { number, receipt } = filed[at] ?? {};
    const fate = number
      ? `#${number}`
      : `${cut(oneLine(finding.detail), LIMITS.finding)} (not filed${receipt?.detail ? `: ${receipt.detail}` : ""})`;
    return `${at + 1}. **${finding.severity}**: ${finding.title}, in ${renderPlace(finding)}. ${fate}`;
  });
  const report = `${summary}\n\n**Findings**\n\n${lines.join("\n") || "None."}`;
  return { handoff: { summary: report, decisions, risks, evidence } };
}

/** The worst first, and otherwise in the agent's order. Of two with one title, the first stays. */
function rank(findings: AuditFinding[]): AuditFinding[] {
  const seen = new Set([""]);
  return findings
    .map((finding) => ({ ...finding, title: cut(oneLine(finding.title), LIMITS.title) }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .filter(({ title }) => !seen.has(gistOf(title)) && seen.add(gistOf(title)))
    .slice(0, MOST_LISTED);
}

function renderPlace({ path, line }: AuditFinding): string {
  return `\`${cut(oneLine(path), LIMITS.title).replaceAll("`", "'")}${line ? `:${line}` : ""}\``;
}
