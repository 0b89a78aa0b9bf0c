import { isPerson } from "./board.ts";
import { feedbackOn, isHeard, isPending, pendingFeedback, remarkOf } from "./feedback.ts";
import { withoutComments, withoutHidden } from "./issue-text/visible.ts";
import { conversationsOf, type Item } from "./item.ts";
import { workspaceOf } from "./job.ts";
import type { Role } from "./model/basics.ts";
import type { Comment } from "./model/board.ts";
import type { Start } from "./model/plan.ts";
import type { Assignment } from "./model/route.ts";
import type { Remark, Task } from "./model/task.ts";
import { speakers } from "./participants.ts";
import { isBuilder, isReviewer } from "./roles.ts";
import { findRole, own } from "./routes/catalogue.ts";
import { handoffsBefore, keyOf, withDiscretion } from "./routes/progress.ts";
import type { Grant } from "./rules/admit.ts";
import { asPullItem } from "./rules/decide.ts";
import { startingHead } from "./rules/pushed-head.ts";
import { sendBackOf, usesRound } from "./send-back.ts";
import { isCommand } from "./steering/command.ts";
import { messagesOf, pendingMessages, remarkOfMessage } from "./steering/messages.ts";
import { isFiledByLoop } from "./trust.ts";
import { lastVerdict } from "./verdicts.ts";

/** The latest comments only: a longer discussion has usually been summed up since. */
const MOST_REMARKS = 50;

/** Writes a task. This is the only way by which text from GitHub reaches an agent. */
export function brief(
  item: Item,
  role: Role,
  grant: Grant,
  { step, workspace, attempt, seed, finished }: Partial<Assignment> = {},
): Start {
  const { reservedUsd, limit, outputTokens, override } = grant;
  const { board, job, issue, pull } = item;
  const onPull = role === "fix" ? asPullItem(item) : undefined;
  const sendBack = onPull && sendBackOf(onPull);
  const earlier = isReviewer(role) ? lastVerdict(job, role) : undefined;
  const approved = finished ?? (job.withheld?.approved && isBuilder(role) ? job.withheld : undefined);
  const base = pull?.base ?? board.snapshot.repository.base.name;
  // An attempt's reviewers read its own commit, which is on no branch.
  const head = isReviewer(role) ? job.change?.head : startingHead(item);
  const answersPeople = (isBuilder(role) && !pull) || sendBack !== undefined;
  const pending = answersPeople ? pendingMessages(item) : [];
  const told = pending.map(({ id }) => id);
  const background = messagesOf(item).filter(({ id }) => !told.includes(id));
  const covers = answersPeople
    ? {
        textHash: issue?.textHash,
        feedback: sendBack?.feedback ?? [],
        ...(told.length > 0 && { messages: told }),
      }
    : { feedback: [] };
  const { catalogue } = board.snapshot;
  const getsHandoffs = job.route && findRole(catalogue, role)?.gets.includes("handoffs");
  // A test that the loop has seen fail is the loop's own word, and the runner needs it.
  const handoffs =
    job.route &&
    handoffsBefore(item, step?.id)
      .flat()
      .filter(({ proof }) => getsHandoffs || (proof && isBuilder(role)));

  return {
    speakers: [...new Set(speakers(item).filter(isPerson))].sort(),
    task: {
      version: 1,
      role,
      contract: own(catalogue?.roles, role),
      step: step && withDiscretion(item, step),
      handoffs,
      repository: board.snapshot.repository.name,
      issue: specification(item),
      pull: pull?.number,
      branch: job.branch,
      base,
      workspace: workspace ?? workspaceOf(job),
      head,
      seed,
      remarks: [...discussion(item), ...answeredFeedback(item), ...background.map(remarkOfMessage)],
      feedback: [...(sendBack ? pendingFeedback(item).map(remarkOf) : []), ...pending.map(remarkOfMessage)],
      findings: sendBack?.findings ?? earlier?.findings ?? [],
      failedChecks: sendBack?.failedChecks ?? [],
      issueEdited: sendBack?.issueEdited ?? false,
      lastReviewed: earlier?.commit,
      evidence: job.evidence,
      approvedWork: approved?.work,
      override,
      budget: { usd: reservedUsd, outputTokens, minutes: board.config.taskMinutes },
    },
    terms: {
      role,
      base,
      head,
      reservedUsd,
      limit,
      covers: approved?.covers ?? covers,
      usesRound: sendBack !== undefined && usesRound(sendBack),
      override,
      step: step && keyOf(step),
      scope: isBuilder(role) ? step?.scope : undefined,
      workspace,
      attempt,
    },
  };
}

function specification({ board, job, issue, pull }: Item): Task["issue"] {
  const { number } = job;
  if (issue) {
    const byWriters = [issue.author, ...issue.edits.map(({ actor }) => actor)].every((actor) =>
      board.isTrusted(actor),
    );
    const visible = byWriters && !isFiledByLoop(board, issue) ? withoutComments : withoutHidden;
    return { number, title: visible(issue.title), body: visible(issue.body).trim() };
  }
  // Anyone can open a pull request from an existing branch, and Dependabot's quote strangers' release notes.
  const vouched = pull && job.origin === "pull" && board.isTrusted(pull.author);
  return vouched
    ? { number, title: pull.title, body: withoutComments(pull.body).trim() }
    : { number, title: job.branch, body: "" };
}

function discussion(item: Item): Remark[] {
  const { board, job, pull } = item;
  const reviews = pull?.reviews.filter(({ id }) => !isPending(job, id)) ?? [];
  return [...conversationsOf(item).flatMap(({ comments }) => comments), ...reviews]
    .filter((comment) => isHeard(board, comment) && !isOnlyOrder(item, comment))
    .sort((a, b) => a.at - b.at)
    .map(remarkOf)
    .filter(({ body }) => body !== "")
    .slice(-MOST_REMARKS);
}

/** Below a command, a writer may have more to say. A message reaches the agent by its own route. */
function isOnlyOrder(item: Item, comment: Comment): boolean {
  if (!isCommand(comment)) return false;
  return !comment.body.trim().includes("\n") || messagesOf(item).some(({ id }) => id === comment.id);
}

/** Without it, a reviewer objects to what a writer asked for, and the next fixer undoes it. */
function answeredFeedback({ board, job, pull }: Item): Remark[] {
  return (pull ? feedbackOn(board, pull) : [])
    .filter(({ id, path }) => path !== undefined && !isPending(job, id))
    .map(remarkOf)
    .slice(-MOST_REMARKS);
}
