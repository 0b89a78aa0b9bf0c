import { type Board, byNumber } from "../board.ts";
import { feedbackOn } from "../feedback.ts";
import { lookAgain } from "../item.ts";
import { newJob, numberIn, restart } from "../job.ts";
import type { Pull } from "../model/board.ts";
import type { Job } from "../model/ledger.ts";
import type { Status } from "../model/plan.ts";
import type { Reason } from "../reasons.ts";
import { lastAdded } from "../trust.ts";
import { DEPENDABOT } from "./dependabot.ts";

/** Makes a job of each pull request that a writer wants reviewed and that no job has yet. */
export function adopt(board: Board, jobs: Job[]): { adopted: Job[]; passedOver: Status[] } {
  const { index } = board.snapshot;
  const owned = new Set(jobs.map(({ pull }) => pull));
  const adopted: Job[] = [];
  const passedOver: Status[] = [];
  for (const entry of index.pulls.filter(({ number }) => !owned.has(number)).sort(byNumber)) {
    const pull = board.pull(entry.number);
    if (board.isGone(entry.number) || (pull && !isUnowned(board, pull, jobs))) continue;
    const outcome = pull ? jobFor(board, pull) : lookAgain(board, "unread").reason;
    if (typeof outcome === "string")
      passedOver.push({ number: entry.number, title: entry.title, reason: outcome, pull: entry.number });
    else adopted.push(outcome);
  }
  return { adopted, passedOver };
}

/** Not when its issue's job is about to find it, or is about to be recovered. */
function isUnowned(board: Board, { fork, state, branch }: Pull, jobs: Job[]): boolean {
  if (fork || state !== "open" || jobs.some((job) => job.branch === branch && !job.end)) return false;
  const issue = board.snapshot.index.issues.find(({ number }) => number === numberIn(branch));
  return !issue?.labels.includes("ai-wip") || issue.number in board.ledger.jobs;
}

function jobFor(board: Board, pull: Pull): Job | Reason {
  if (pull.labels.includes("holding")) return "held";
  const previous = board.ledger.jobs[pull.number];
  const finished = Object.values(board.ledger.jobs).filter((job) => job.pull === pull.number);
  if (!pull.labels.includes("ai-review")) {
    // Without the label this can only be the recovery of a job that was lost with the ledger.
    if (pull.labels.includes("ai-blocked")) return "blocked";
    if (finished.length > 0) return "not-queued";
  }

  const request = lastAdded(pull, "ai-review");
  if (!request || finished.some(({ seen }) => seen.includes(request.id))) return "not-queued";
  const { actor } = request;
  const speakers = [...pull.reviews, ...pull.threads.flatMap(({ comments }) => comments)].map(
    ({ author }) => author,
  );
  if (!board.knowsAccessOf([actor, ...speakers])) return lookAgain(board, "unread").reason;
  // Dependabot labels its own pull requests as the repository's config tells it to.
  const byDependabot = actor === DEPENDABOT && pull.author === DEPENDABOT;
  if (actor === null || !(byDependabot || board.isLoopLogin(actor) || board.isTrusted(actor)))
    return "not-queued";

  const origin = pull.author === DEPENDABOT ? "dependabot" : "pull";
  const identity = { number: pull.number, origin, branch: pull.branch, requestedBy: actor } as const;
  // A pull request that outlives its issue's job keeps that route's reviewers, and its person's merge.
  const route = finished.find((job) => job.route)?.route;
  return {
    ...(previous ? { ...restart(previous), ...identity } : newJob(identity)),
    ...(route && { route: { name: route.name, steps: {} } }),
    pull: pull.number,
    // What was said before the request is history, not a send-back.
    seen: [...pull.labelEvents, ...feedbackOn(board, pull).filter(({ at }) => at <= request.at)].map(
      ({ id }) => id,
    ),
  };
}
