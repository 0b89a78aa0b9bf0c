import { newLabelEvents } from "../echo.ts";
import { feedbackOn, pendingFeedback } from "../feedback.ts";
import { conversationsOf, type Item } from "../item.ts";
import { restart, resume } from "../job.ts";
import type { Job } from "../model/ledger.ts";
import { possibleAnswers } from "../participants.ts";
import { passGate } from "../routes/gate.ts";
import { pendingMessages } from "../steering/messages.ts";
import { LONGEST_LAG, SECOND } from "../time.ts";
import { approvalOfEdit, isApproveCommand } from "../trust.ts";
import { voidVerdicts } from "../verdicts.ts";

/** Acts once on each thing that people have asked for since the last tick. */
export function takeCommands(item: Item): Job {
  const commands = [takeAnswer, takeReady, takeReview, takeFeedback, takeApproval];
  return commands.reduce((job, take) => take({ ...item, job }), item.job);
}

/**
 * Forgets feedback that has been resolved, dismissed or deleted. Nothing, while feedback that another
 * loop has only just recorded may merely be missing from this read.
 */
export function dropWithdrawnFeedback(item: Item): Job | undefined {
  const { board, job, pull } = item;
  const standing = new Set(pendingFeedback(item).map(({ id }) => id));
  if (!pull || standing.size === job.feedback.length) return job;
  const read = new Set(
    [...pull.reviews, ...pull.threads.flatMap(({ comments }) => comments), ...pull.labelEvents].map(
      ({ id }) => id,
    ),
  );
  if (job.feedback.some(({ id, at }) => !read.has(id) && !board.reached(at + LONGEST_LAG))) return undefined;
  return { ...job, feedback: job.feedback.filter(({ id }) => standing.has(id)) };
}

function see(job: Job, consumed: { id: string }[]): Job {
  return consumed.length === 0 ? job : { ...job, seen: [...job.seen, ...consumed.map(({ id }) => id)] };
}

/** On a stopped job, `ai-ready` is left for the pickup rule, which weighs it against the queue. */
function takeReady({ board, job, issue }: Item): Job {
  if (job.stop) return job;
  const events = newLabelEvents(job, issue, "ai-ready", true);
  return see(events.some(({ actor }) => board.isWriter(actor)) ? restart(job) : job, events);
}

/** Has the pull request judged as it stands, which withdraws whatever sent it back. */
export function judgeAfresh(item: Item): Job {
  const sendBacks = pendingMessages(item).filter(({ sendsBack }) => sendsBack);
  return see({ ...voidVerdicts(restart(item.job)), feedback: [] }, sendBacks);
}

/** A writer's plain comment after a question is its answer. The agent reads it with the discussion. */
function takeAnswer(item: Item): Job {
  const answers = possibleAnswers(item).filter(({ author }) => item.board.isWriter(author));
  return answers.length > 0 ? see(resume(item.job), answers) : item.job;
}

function takeReview(item: Item): Job {
  const { board, job, pull } = item;
  const events = newLabelEvents(job, pull, "ai-review", true);
  const asked = events.some(({ actor }) => board.isWriter(actor));
  return see(asked ? judgeAfresh(item) : job, events);
}

/** A trusted bot's feedback is answered too, but only a writer's resets the rounds or lifts a stop. */
function takeFeedback({ board, job, pull }: Item): Job {
  if (!pull) return job;
  const events = newLabelEvents(job, pull, "ai-changes", true);
  const seen = new Set(job.seen);
  const comments = feedbackOn(board, pull).filter(({ id }) => !seen.has(id));
  const labels = events.filter(({ actor }) => board.isWriter(actor));
  if (comments.length + labels.length === 0) return see(job, events);

  const byWriter = labels.length > 0 || comments.some(({ author }) => board.isWriter(author));
  const feedback = [...job.feedback, ...[...comments, ...labels].map(({ id }) => ({ id, at: board.now }))];
  return see({ ...(byWriter ? resume(job) : job), feedback }, [...comments, ...events]);
}

/**
 * `/ai approve` passes a gate or releases withheld workflow changes, but only when it was written after the stop.
 * One approval answers one question, so the one that approves an edit to the issue releases nothing.
 */
function takeApproval(item: Item): Job {
  const { board, job, issue } = item;
  const comments = conversationsOf(item)
    .flatMap((conversation) => conversation.comments)
    .filter(
      (comment) =>
        isApproveCommand(comment) && board.isWriter(comment.author) && !job.seen.includes(comment.id),
    );
  const { stop, withheld } = job;
  const ofEdit = issue && issue.textHash !== job.textHash ? approvalOfEdit(board, issue) : undefined;
  const by = stop && comments.find((comment) => comment !== ofEdit && comment.at + SECOND > stop.at)?.author;
  if (!by || !awaitsApproval(job)) return see(job, comments);
  if (stop.reason === "step-approval") return see(passGate(item, by), comments);
  return see(
    withheld ? { ...job, stop: undefined, withheld: { ...withheld, approved: true } } : job,
    comments,
  );
}

export function awaitsApproval({ stop }: Job): boolean {
  return stop?.reason === "workflow-approval" || stop?.reason === "step-approval";
}
