import { attemptsLabelled, withLineup } from "../attempts/lineup.ts";
import type { Board } from "../board.ts";
import { newLabelEvents } from "../echo.ts";
import { firstFlagOf } from "../filing/labels.ts";
import { type Decision, lookAgain } from "../item.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Entry, Issue } from "../model/board.ts";
import type { Job } from "../model/ledger.ts";
import type { Reason } from "../reasons.ts";
import { asRequested, labellersOf } from "../routes/labels.ts";
import { isRepeatedChild } from "../routes/story/children.ts";
import { awaitsHoldLabel, held } from "../steering/held.ts";
import { directionsFor } from "../steering/state.ts";
import { LONGEST_LAG } from "../time.ts";
import { explainTie, lastAdded, standingOf } from "../trust.ts";
import type { Admission } from "./admit.ts";
import { advance, conclude, type Step } from "./advance.ts";
import { awaitBlockers } from "./blockers.ts";
import { openJob } from "./open-job.ts";
import { queueOf } from "./queue.ts";
import { Slots } from "./slots.ts";

/** The front of the queue is always read in full, so that its reasons are exact. The rest, only to fill a slot. */
const WINDOW = 25;

/** An issue that waits for one of these would have started, so nothing behind it may take its slot. */
const KEEPS_ITS_SLOT = new Set<Reason>([
  "unread",
  "tick-full",
  "engine-paused",
  "paused",
  "day-budget",
  "budget-reserved",
]);

/** A route can begin, or go on, with a step that needs no agent. */
const BEGINS_WITHOUT_CLAIM = new Set<Reason>(["step-approval", "step-running", "completed", "to-pick"]);

export interface Skip {
  entry: Entry;
  decision: Decision;
}

interface Walk {
  board: Board;
  queue: Entry[];
  slots: Slots;
  admission: Admission;
  /** The jobs that are not finished with, as this tick leaves them. */
  jobs: Map<ItemNumber, Job>;
}

/** Walks the queue, and starts what the free slots allow. `steps` are those of the jobs that exist. */
export function pickUp(
  board: Board,
  steps: Step[],
  admission: Admission,
): { picked: Step[]; skipped: Skip[] } {
  const jobs = new Map(steps.map(({ item }) => [item.job.number, item.job]));
  const walk = { board, queue: queueOf(board), slots: new Slots(board, steps), admission, jobs };
  const picked: Step[] = [];
  const skipped: Skip[] = [];
  for (const [position, entry] of walk.queue.entries()) {
    const outcome = consider(walk, entry, position);
    if (outcome && "item" in outcome) {
      picked.push(outcome);
      walk.slots.take(outcome.item.job);
    } else if (outcome) {
      skipped.push({ entry, decision: outcome });
      if (KEEPS_ITS_SLOT.has(outcome.reason)) walk.slots.take();
    }
  }
  return { picked, skipped };
}

/** A step for an issue that is picked up, a decision for one that is skipped, nothing for one that does not ask. */
function consider(walk: Walk, entry: Entry, position: number): Step | Decision | undefined {
  const { board, queue, slots, jobs } = walk;
  const previous = jobs.get(entry.number) ?? board.ledger.jobs[entry.number];
  if (board.isGone(entry.number) || (previous && !previous.stop && !previous.end)) return undefined;
  if (entry.labels.includes("holding") || awaitsHoldLabel(board, entry.number))
    return held(board, entry.number);
  const flag = firstFlagOf(entry.labels);
  if (flag && entry.labels.includes("ai-ready")) return { reason: flag };
  const full = slots.full();
  if (full && position >= WINDOW && !previous && !entry.labels.includes("ai-wip")) return full;

  const issue = board.issue(entry.number, "candidates");
  if (issue) {
    const asks = isRequested(issue, previous) && !isRepeatedChild(board, issue);
    return asks ? start(walk, issue, previous) : undefined;
  }

  // Asking for many at once keeps a long run of blocked issues from costing a round trip each.
  const ahead = !full && position >= WINDOW ? queue.slice(position, 2 * position) : [];
  for (const { number } of ahead) board.issue(number, "candidates");
  return lookAgain(board, "unread");
}

/** A label that outlives its job may be the loop's own lag. Only a newer event asks again. */
function isRequested(issue: Issue, previous: Job | undefined): boolean {
  if (issue.state !== "open") return false;
  if (!issue.labels.includes("ai-ready")) return !previous && issue.labels.includes("ai-wip");
  const latest = lastAdded(issue, "ai-ready");
  return !previous || newLabelEvents(previous, issue, "ai-ready", true).some((event) => event === latest);
}

function start(
  { board, slots, admission, jobs }: Walk,
  issue: Issue,
  previous: Job | undefined,
): Step | Decision {
  if (issue.labels.includes("holding")) return held(board, issue.number);
  // A merge closes the issue, and a read can show the merge before it shows that.
  if (previous?.end?.how === "merged" && !board.reached(previous.end.at + LONGEST_LAG))
    return { reason: "unread" };
  const standing = standingOf(board, issue);
  if (!standing.trusted) {
    const { reason } = standing;
    if (reason === "edited") return { reason, detail: explainTie(board, issue) };
    return reason === "unread" ? lookAgain(board, reason) : { reason };
  }
  // A trusted bot may ask for work, but fresh counters from one would make a cycle without a bound.
  if (previous && !board.isWriter(standing.by)) return { reason: "untrusted-labeller" };

  if (!board.knowsAccessOf(labellersOf(board, issue))) return lookAgain(board, "unread");
  const { labels } = asRequested(board, issue);
  const opened = openJob(board, issue, standing.by, previous);
  if (!opened) return lookAgain(board, "unread");
  const { lineup } = directionsFor(board.ledger, issue.number).request ?? {};
  const job = previous?.stop ? opened : withLineup(opened, labels, lineup);
  const rival = [...jobs.values()].find(
    (other) => other.branch === job.branch && other.number !== job.number && !other.end,
  );
  if (rival) return { reason: "has-pull", detail: `#${rival.pull}` };

  // Work that is already pushed takes no new slot, and waits for nothing.
  const isNew = job.pull === undefined && !job.proposal;
  if (isNew && !job.contest && attemptsLabelled(labels) === undefined) return { reason: "attempts-unclear" };
  const obstacle = isNew ? (awaitBlockers(board, issue) ?? slots.overlap(job) ?? slots.full()) : undefined;
  if (obstacle) return obstacle;

  const step = advance(board, job);
  if (step.decision.reason === "unread") return step.decision;
  const decision = admission.admit(step.item, step.decision, isNew ? step.item.job : undefined);
  if (!isNew || BEGINS_WITHOUT_CLAIM.has(decision.reason)) return conclude(step, decision);
  const starts = ["to-implement", "to-step", "to-attempt", "publishing"].includes(decision.reason);
  return starts ? conclude(step, { ...decision, reason: "pickup", detail: undefined }) : decision;
}
