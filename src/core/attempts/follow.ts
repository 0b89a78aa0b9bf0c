import type { Item } from "../item.ts";
import { lapse } from "../job.ts";
import type { Millis } from "../model/basics.ts";
import type { Entrant } from "../model/contest.ts";
import type { Job, StopReason } from "../model/ledger.ts";
import type { Assignment, RouteStep } from "../model/route.ts";
import { currentStep, isOver, partsOf, routeOf } from "../routes/progress.ts";
import { reviewersCalledFor } from "../routes/reviewers.ts";
import { startingHead } from "../rules/pushed-head.ts";
import { builds } from "../steering/steps/place.ts";
import { asReassigned } from "../steering/steps/standing.ts";
import { renderUsage } from "../usage.ts";
import { closeContest, isFinished } from "./compare.ts";
import { mapEntrants, seenFrom, withContest } from "./entrants.ts";
import { rank } from "./rank.ts";
import { isPenniless, shareBudget } from "./shares.ts";
import { attemptWorkspace } from "./workspaces.ts";

/** Takes in what has happened to a job's attempts: begins them, stops those at a bound, and picks unattended. */
export function followContest(item: Item): Job {
  const { board, job } = item;
  if (!job.contest) return job;
  if (isOvertaken(item)) return endContest(job, board.now);
  if (job.stop || job.contest.picked) return job;
  const isDue = job.contest.seed !== undefined || buildersLeft(item).length === 1;
  const begun = isDue ? begin(item) : job;
  if (!begun.contest?.begun) return job;

  const staffed = mapEntrants(begun, (entrant) => {
    const reviewers = entrant.change && reviewersCalledFor(item, entrant.change, entrant.reviewers);
    return reviewers ? { ...entrant, reviewers } : entrant;
  });
  const shared = shareBudget({ ...item, job: staffed });
  const bounded = mapEntrants(shared, (entrant) => bound({ ...item, job: shared }, entrant));
  const [best] = rank(bounded);
  const picks = best && bounded.contest?.unattended && areFinished(bounded);
  return picks ? choose(bounded, best, board.now) : bounded;
}

/** The builder's task that is due now, of which each attempt gets a copy. */
export function contested(item: Item): Assignment | undefined {
  const { job } = item;
  if (job.pull !== undefined) return { role: "fix" };
  const route = routeOf(item);
  const step = route && currentStep(job, route);
  if (!step || !isContestable(step)) return undefined;
  const parts = partsOf(step, job);
  const start = job.route ? parts : parts.map(({ role }) => ({ role }));
  return asReassigned(item, step.id, { reason: "to-step", start }).start?.[0];
}

export function buildersLeft(item: Item): RouteStep[] {
  return (routeOf(item)?.steps ?? []).filter((step) => isContestable(step) && !isOver(item.job, step));
}

/** Begins the attempts, if a builder is due. Work that they take the place of is interrupted, and stays saved. */
export function begin(item: Item): Job {
  const { board, job } = item;
  const task = contested(item);
  if (!task || job.contest?.begun) return job;
  const cleared = { ...lapse(job, job.claims, board.now), withheld: undefined };
  return withContest(cleared, { begun: { head: startingHead(item), step: task.step?.id } });
}

export function areFinished(job: Job): boolean {
  return job.contest?.entrants.every((entrant) => isFinished(job, entrant)) ?? true;
}

/** Interrupts the others. Work that changes workflows becomes the job's own, to await its approval as any would. */
export function choose(job: Job, { id, built, withheld, stop }: Entrant, now: Millis, by?: string): Job {
  const cleared = { ...lapse(job, job.claims, now), stop: undefined, postponed: undefined, attempts: 0 };
  const picked = withContest(cleared, { picked: { id, by } });
  if (built) return picked;
  const workspace = attemptWorkspace(job, id);
  return { ...closeContest(picked, now), workspace, withheld, stop: stop && { ...stop, at: now } };
}

export function endContest(job: Job, now: Millis): Job {
  if (!job.contest) return job;
  const theirs = job.contest.begun ? job.claims : [];
  return closeContest(withContest(lapse(job, theirs, now), { picked: undefined }), now);
}

/** A step that the components share has no one piece of work to attempt. */
function isContestable(step: RouteStep): boolean {
  return builds(step) && !step.each;
}

/** Someone has pushed, or the route has moved on. A route that this checkout does not know is only a wait. */
function isOvertaken(item: Item): boolean {
  const { contest, pull } = item.job;
  if (pull === undefined && !routeOf(item)) return false;
  if (!contest?.begun) return pull !== undefined || buildersLeft(item).length === 0;
  const task = contested(item);
  return !task || task.step?.id !== contest.begun.step || startingHead(item) !== contest.begun.head;
}

function bound(item: Item, entrant: Entrant): Entrant {
  const { board, job } = item;
  if (isFinished(job, entrant) || seenFrom(job, entrant).claims.length > 0) return entrant;
  const stop = (reason: StopReason, detail: string) => ({
    ...entrant,
    stop: { reason, detail, at: board.now },
  });
  if (entrant.attempts >= board.config.maxAttempts) return stop("attempts-spent", entrant.lastFailure ?? "");
  return isPenniless(item, entrant)
    ? stop("issue-budget", `Its share is used up. It has cost ${renderUsage(entrant.spend)}.`)
    : entrant;
}
