import { checksIn } from "../checks.ts";
import type { Status } from "../model/plan.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { nextStepOf, REASONS } from "../reasons.ts";
import { renderFinding } from "../send-back.ts";
import { reviewName, reviewOf } from "../verdicts.ts";
import { remedyFor } from "./remedies.ts";

export type Need = ReturnType<typeof needOf>;

/** What waits on a person: first what is stuck, then what is ready, and in each the longest wait first. */
export function needsOf(snapshot: Snapshot, items: Status[]): Need[] {
  const isReady = ({ reason }: Need) => Number(REASONS[reason].column === "ready");
  return items
    .filter(({ reason }) => REASONS[reason].turn === "person")
    .map((status) => needOf(snapshot, status))
    .sort((a, b) => isReady(a) - isReady(b) || (a.since ?? snapshot.now) - (b.since ?? snapshot.now));
}

export function urlOf(repositoryUrl: string, { number, pull }: Pick<Status, "number" | "pull">): string {
  return pull === undefined ? `${repositoryUrl}/issues/${number}` : `${repositoryUrl}/pull/${pull}`;
}

function needOf(snapshot: Snapshot, status: Status) {
  const { number, pull, title, reason, person } = status;
  const job = snapshot.ledger.jobs[number];
  const latest = job?.history?.at(-1);
  return {
    number,
    pull,
    title,
    url: urlOf(snapshot.repository.url, status),
    reason,
    person,
    since: job?.stop?.at ?? (latest?.kind === "handed-over" ? latest.at : undefined),
    cause: REASONS[reason].text,
    evidence: evidenceFor(snapshot, status),
    next: nextStepOf(status),
    command: remedyFor(status),
  };
}

function evidenceFor({ ledger, pulls, issues }: Snapshot, status: Status): string[] {
  const job = ledger.jobs[status.number];
  const checks = pulls.find(({ number }) => number === status.pull)?.checks ?? [];
  const passed = checksIn(checks, "passed").length;
  const evidence = [
    ...(status.detail ? [status.detail] : []),
    ...(status.notes ?? []),
    ...(job ? reviewOf(job).verdicts : []).flatMap(({ role, verdict, commit, findings }) => [
      `${reviewName(role)} of ${commit.slice(0, 7)}: ${verdict}`,
      ...(verdict === "changes" ? findings.map(renderFinding) : []),
    ]),
    ...checks
      .filter(({ state }) => state !== "passed")
      .map(({ name, state, url }) => `Check ${name}: ${state}${url ? ` ${url}` : ""}`),
    ...(passed > 0 ? [`Checks passed: ${passed} of ${checks.length}`] : []),
  ];
  const issue = issues.find(({ number }) => number === status.number);
  const editor = issue?.edits.at(-1)?.actor;
  const labeller = issue?.labelEvents.findLast(({ label, added }) => label === "ai-ready" && added)?.actor;
  const people = [
    issue?.author && `Written by ${issue.author}`,
    editor && `Last edited by ${editor}`,
    labeller && `Labelled by ${labeller}`,
  ];
  return evidence.length > 0 ? evidence : people.filter((line) => typeof line === "string");
}
