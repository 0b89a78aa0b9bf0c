import { type Board, isPerson } from "./board.ts";
import type { Label } from "./labels.ts";
import type { Change } from "./model/basics.ts";
import type { Conversation, Issue, Pull } from "./model/board.ts";
import type { Job, StopReason } from "./model/ledger.ts";
import type { Assignment } from "./model/route.ts";
import type { Subject, Write } from "./model/write.ts";
import type { Reason } from "./reasons.ts";
import { awaitsHoldLabel } from "./steering/held.ts";

/** A job together with what GitHub says of it. */
export interface Item {
  board: Board;
  job: Job;
  issue?: Issue;
  pull?: Pull;
}

/** An item whose pull request is open, at a head that has been inspected. */
export interface PullItem extends Item {
  pull: Pull;
  change: Change;
}

/** What a rule concludes. */
export interface Decision {
  reason: Reason;
  detail?: string;
  /** The job, when the rule changes it. */
  job?: Job;
  /** Tasks to start, if the caps allow. */
  start?: Assignment[];
  writes?: Write[];
  /** For the pull request, besides those that follow from the reason and the verdicts. */
  labels?: Label[];
  notes?: string[];
  /** A guess while GitHub makes up its mind, which is no reason to change what people see. */
  tentative?: boolean;
}

export function stop({ board, job }: Item, reason: StopReason, detail: string): Decision {
  return { reason, detail, job: { ...job, stop: { reason, detail, at: board.now } } };
}

/** A wait that ends without any event that a poll would see. */
export function lookAgain(board: Board, reason: Reason): Decision {
  board.unsettled = true;
  return { reason };
}

export function conversationsOf({ issue, pull }: Pick<Item, "issue" | "pull">): Conversation[] {
  return [issue, pull].filter((conversation) => conversation !== undefined);
}

export function isHeld(item: Item): boolean {
  const labelled = conversationsOf(item).some(({ labels }) => labels.includes("holding"));
  return labelled || awaitsHoldLabel(item.board, item.job.number);
}

export function subjectOf({ number, id }: Subject): Subject {
  return { number, id };
}

/** Who gets the hand-off. Nobody in particular, when only a bot has asked for the work. */
export function personFor({ board, job }: Item): string | undefined {
  const login = board.config.humanUser ?? board.snapshot.repository.ownerUser ?? job.requestedBy;
  return isPerson(login) ? login.replace(/^@/, "") : undefined;
}
