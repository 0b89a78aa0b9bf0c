import type { Board } from "./board.ts";
import { isOwn } from "./marker.ts";
import type { Millis } from "./model/basics.ts";
import type { Comment, Conversation, Issue, LabelEvent } from "./model/board.ts";
import type { Directions } from "./model/steering.ts";
import { isPlanned, isPlannedRequest } from "./routes/story/children.ts";
import { isScheduledRequest, scheduleOf } from "./schedules/issue.ts";
import { directionsFor } from "./steering/state.ts";

export type Standing =
  | { trusted: true; by: string }
  | {
      trusted: false;
      reason: "unread" | "not-queued" | "untrusted-labeller" | "untrusted-author" | "edited";
    };

export function isApproveCommand({ body }: Comment): boolean {
  return /^\s*\/ai[^\S\n]+approve[.!]?[^\S\n]*(?:\n|$)/i.test(body);
}

export function lastAdded(on: Conversation, label: string): LabelEvent | undefined {
  return on.labelEvents.findLast((event) => event.label === label && event.added);
}

/** Whether a writer asked for this issue, and wrote or approved its text as it now stands. */
export function standingOf(board: Board, issue: Issue): Standing {
  const labelled = lastAdded(issue, "ai-ready");
  if (!labelled)
    return { trusted: false, reason: issue.labels.includes("ai-ready") ? "unread" : "not-queued" };
  const reason = doubtAboutText(board, issue);
  if (reason === "unread") return { trusted: false, reason };

  // An issue template applies its labels for anyone, so an approval may stand in for the label.
  const approval = approvalsOn(board, issue).findLast(({ at }) => at >= labelled.at);
  const by = mayRequest(board, issue, labelled)
    ? labelled.actor
    : (approval?.author ?? requestBehind(board, issue, labelled)?.by);
  if (!by) return { trusted: false, reason: "untrusted-labeller" };
  return reason ? { trusted: false, reason } : { trusted: true, by };
}

/** Why the issue's text, as it now stands, may not reach an agent. */
export function doubtAboutText(
  board: Board,
  issue: Issue,
): "unread" | "untrusted-author" | "edited" | undefined {
  const labels = issue.labelEvents.filter(({ label, added }) => label === "ai-ready" && added);
  const actors = [...labels, ...issue.edits].map(({ actor }) => actor);
  const approvers = issue.comments.filter(isApproveCommand).map(({ author }) => author);
  if (!board.knowsAccessOf([issue.author, ...actors, ...approvers])) return "unread";

  const labelVouches = board.isTrusted(issue.author) || isFiledByLoop(board, issue);
  const vouchers = [
    ...approvalsOn(board, issue),
    ...(labelVouches ? labels : []).flatMap((event) =>
      mayRequest(board, issue, event) ? event : (requestBehind(board, issue, event) ?? []),
    ),
  ];
  if (vouchers.length === 0) return "untrusted-author";
  const editedAt = lastUntrustedEdit(board, issue);
  // Timestamps are whole seconds, so an edit in the same second counts as later.
  return editedAt === undefined || vouchers.some(({ at }) => at > editedAt) ? undefined : "edited";
}

export function isFiledByLoop(board: Board, issue: Issue): boolean {
  const suggested = board.isLoopLogin(issue.author) && isOwn(board, issue, "suggestion");
  return suggested || isPlanned(board, issue) || scheduleOf(board, issue) !== undefined;
}

function mayRequest(board: Board, issue: Issue, labelled: LabelEvent): boolean {
  return (
    board.isTrusted(labelled.actor) ||
    isScheduledRequest(board, issue, labelled) ||
    isPlannedRequest(board, issue, labelled)
  );
}

/** The comment that approved the last edit by someone without write access. */
export function approvalOfEdit(board: Board, issue: Issue): Comment | undefined {
  const editedAt = lastUntrustedEdit(board, issue) ?? Infinity;
  return approvalsOn(board, issue).find(({ at }) => at > editedAt);
}

/** The writer's order that the loop added this `ai-ready` for, or that came after somebody else added it. */
function requestBehind(board: Board, issue: Issue, { actor, at }: LabelEvent): Directions["request"] {
  const { request } = directionsFor(board.ledger, issue.number);
  return request && (board.isLoopLogin(actor) || request.at >= at) ? request : undefined;
}

/** Why an approval that a writer has just given did not count, if it fell in the second of an edit. */
export function explainTie(board: Board, issue: Issue): string | undefined {
  const editedAt = lastUntrustedEdit(board, issue);
  return approvalsOn(board, issue).some(({ at }) => at === editedAt)
    ? "The edit and the approval were made in the same second, so GitHub cannot say which came first."
    : undefined;
}

export function approvalsOn(board: Board, issue: Issue): Comment[] {
  return issue.comments.filter((comment) => isApproveCommand(comment) && board.isWriter(comment.author));
}

export function lastUntrustedEdit(board: Board, { edits }: Issue): Millis | undefined {
  const times = edits.filter(({ actor }) => !board.isTrusted(actor)).map(({ at }) => at);
  return times.length > 0 ? Math.max(...times) : undefined;
}
