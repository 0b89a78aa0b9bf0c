import { endContest, followContest } from "../attempts/follow.ts";
import type { Board } from "../board.ts";
import { type Decision, type Item, isHeld, lookAgain } from "../item.ts";
import { lapse } from "../job.ts";
import type { Job } from "../model/ledger.ts";
import type { Reap } from "../model/plan.ts";
import { followLabel } from "../routes/follow.ts";
import { callReviewers } from "../routes/reviewers.ts";
import { held } from "../steering/held.ts";
import { lacksMessage } from "../steering/messages.ts";
import { dropWithdrawnFeedback, takeCommands } from "./commands.ts";
import { decide } from "./decide.ts";
import { noteEnd } from "./end.ts";
import { followHead } from "./follow-head.ts";
import { readItem } from "./read-item.ts";
import { reap } from "./reap.ts";

/** One job's part in a tick. */
export interface Step {
  item: Item;
  decision: Decision;
  reaps: Reap[];
}

/** Takes in what has happened to a job since the last tick, then decides its next step. */
export function advance(board: Board, recorded: Job): Step {
  const unread = () => ({ item: { board, job: recorded }, decision: lookAgain(board, "unread"), reaps: [] });
  const read = readItem(board, recorded);
  if (!read) return unread();
  const withJob = (job: Job): Item => ({ ...read, job });

  const job = noteEnd(read);
  if (job.end)
    return { item: withJob(endContest(job, job.end.at)), decision: { reason: job.end.how }, reaps: [] };
  if (isHeld(read))
    return { item: withJob(lapse(job, job.claims, board.now)), decision: held(board, job.number), reaps: [] };

  const moved = followHead(withJob(job));
  const current = moved && dropWithdrawnFeedback(withJob(moved));
  if (!current || lacksMessage(read)) return unread();
  const reaped = reap(withJob(current));
  const steered = takeCommands(withJob(followLabel(withJob(reaped.job))));
  const staffed = callReviewers(withJob(steered));
  if (!staffed) return unread();
  const item = withJob(followContest(withJob(staffed)));
  return conclude({ item, decision: decide(item), reaps: reaped.reaps });
}

/** Carries the job that a decision changed into the step's item. */
export function conclude(step: Step, decision = step.decision): Step {
  return { ...step, decision, item: { ...step.item, job: decision.job ?? step.item.job } };
}
