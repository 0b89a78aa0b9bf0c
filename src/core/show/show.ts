import { comparisonOf } from "../attempts/compare.ts";
import type { Board } from "../board.ts";
import { withEvidence } from "../evidence/render-evidence.ts";
import { conversationsOf, type Decision, type Item, isHeld, personFor, subjectOf } from "../item.ts";
import type { Status } from "../model/plan.ts";
import type { Write } from "../model/write.ts";
import { REASONS, type Reason } from "../reasons.ts";
import { oncePerStart, writeOnce } from "../receipt.ts";
import { routeStatusOf } from "../routes/status.ts";
import type { Step } from "../rules/advance.ts";
import type { Skip } from "../rules/pickup.ts";
import { assigneeOf } from "../steering/steps/standing.ts";
import { reviewOf } from "../verdicts.ts";
import { showAssignee } from "./assignee.ts";
import { renderPointer, renderStatus, statusComments, upsertComment } from "./comment.ts";
import { showLabels } from "./labels.ts";
import { resolveFixedThreads, unpostedVerdicts } from "./reviews.ts";
import { fileSuggestions } from "./suggestions.ts";

/** Over in moments, and not worth an edit to a comment that is already there. */
const FLEETING = new Set<Reason>([
  "opening-pull",
  "mergeability-unknown",
  "merging",
  "tick-full",
  "publishing",
]);

export function statusOf({ item, decision }: Step): Status {
  const { job, issue, pull } = item;
  const { reason, detail, notes } = decision;
  return {
    number: job.number,
    title: issue?.title ?? pull?.title ?? job.branch,
    reason,
    detail: detail || undefined,
    pull: job.pull,
    notes: notes?.length ? notes : undefined,
    person: REASONS[reason].turn === "person" ? (assigneeOf(job) ?? personFor(item)) : undefined,
    agent: job.claims.at(-1)?.owner.agent ?? job.agent,
    spend: job.spend,
    route: routeStatusOf(item, reason),
    comparison: comparisonOf(job),
  };
}

/** Every write that brings GitHub in line with one job, in the order in which they should be made. */
export function show(step: Step): Write[] {
  const { item, decision } = step;
  if (decision.reason === "unread" || decision.reason === "pickup") return [];
  // A merge that the loop set going must not go through a hold.
  if (isHeld(item)) return leaveMergeQueue(item, decision);
  return [
    ...disarmAutoMerge(item),
    ...leaveMergeQueue(item, decision),
    ...unpostedVerdicts(item).flatMap(({ writes }) => writes),
    ...resolveFixedThreads(item),
    ...(decision.writes ?? []),
    ...finishMerged(item),
    ...(decision.tentative
      ? []
      : [...showComments(step), ...showLabels(item, decision), ...showAssignee(item, decision)]),
    ...fileSuggestions(item),
  ];
}

/** Tells a writer, once, why the issue that they labelled needs them, and keeps that comment true. */
export function showSkip(board: Board, { entry, decision: { reason, detail } }: Skip): Write[] {
  const issue = board.peekIssue(entry.number);
  const job = board.ledger.jobs[entry.number];
  if (!issue || (job && !job.end?.tidied)) return [];
  if (FLEETING.has(reason) || reason === "unread" || reason === "held") return [];
  const needsWriter = [
    "untrusted-author",
    "edited",
    "route-unknown",
    "attempts-unclear",
    "no-components",
  ].includes(reason);
  if (!needsWriter && statusComments(board, issue).length === 0) return [];
  const status = renderStatus({ ...entry, reason, detail, spend: job?.spend }, issue.number);
  return upsertComment(board, issue.number, issue, { status });
}

function showComments(step: Step): Write[] {
  const { board, job, issue, pull } = step.item;
  const status = statusOf(step);
  const underWay = pull && !["ready", "blocked", "done"].includes(REASONS[status.reason].column);
  return conversationsOf(step.item).flatMap((on) => {
    const fleeting = FLEETING.has(status.reason) && statusComments(board, on).length > 0;
    const text = on === issue && underWay ? renderPointer(status) : renderStatus(status, on.number);
    const whole = on === pull ? withEvidence(text, job, board.snapshot.repository.url) : text;
    return upsertComment(board, job.number, on, fleeting ? {} : { status: whole });
  });
}

/** GitHub's own auto-merge survives a writer's push, so it would merge a head that nobody reviewed. */
function disarmAutoMerge({ job, pull }: Item): Write[] {
  if (pull?.state !== "open" || !pull.autoMergeArmed || job.end) return [];
  const cleared = reviewOf(job).passed && job.feedback.length === 0;
  return cleared ? [] : [{ item: job.number, action: { kind: "disarm-auto-merge", on: subjectOf(pull) } }];
}

function leaveMergeQueue({ board, job, pull }: Item, { reason }: Decision): Write[] {
  if (pull?.state !== "open" || !pull.inMergeQueue) return [];
  const queuedByLoop = Object.keys(board.ledger.receipts).some((key) =>
    key.startsWith(`${job.number}:merge:${pull.head}`),
  );
  return queuedByLoop && reason !== "in-merge-queue" && REASONS[reason].turn !== "ci"
    ? [{ item: job.number, action: { kind: "dequeue", on: subjectOf(pull) } }]
    : [];
}

function finishMerged({ board, job, issue, pull }: Item): Write[] {
  if (!issue || pull?.state !== "merged") return [];
  // A branch with commits that came after the merge is somebody's work.
  const merged = board.snapshot.index.branches.some(
    ({ name, head }) => name === job.branch && head === pull.head,
  );
  return [
    ...(issue.state === "open"
      ? writeOnce(board, oncePerStart(job, "close"), {
          kind: "close-issue",
          on: subjectOf(issue),
          completed: true,
        })
      : []),
    ...(merged
      ? writeOnce(board, oncePerStart(job, "delete-branch"), {
          kind: "delete-branch",
          branch: job.branch,
          head: pull.head,
        })
      : []),
  ];
}
