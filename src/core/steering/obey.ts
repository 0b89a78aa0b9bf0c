import { fork, pick } from "../attempts/orders.ts";
import type { Board } from "../board.ts";
import { remember, rememberChanges } from "../history.ts";
import { isHeld } from "../item.ts";
import { withJob } from "../ledger/document.ts";
import { jobNumbered } from "../ledger/job-numbered.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Job, Ledger } from "../model/ledger.ts";
import { advance } from "../rules/advance.ts";
import { awaitsHoldLabel } from "./held.ts";
import { hold, unhold } from "./hold.ts";
import { landOrAsk } from "./land.ts";
import type { Order, Response, Verb } from "./order.ts";
import { override, refuseUnknownEngine } from "./override.ts";
import { addressOf, owe } from "./owed.ts";
import { pauseBoard, pauseItem, resumeBoard, resumeItem } from "./pause.ts";
import { reviewAgain } from "./review.ts";
import { startOrRetry } from "./start.ts";
import { direct } from "./state.ts";
import { reopenStep, retryStep } from "./steps/again.ts";
import { completeStep, skipStep } from "./steps/finish.ts";
import { onStep } from "./steps/place.ts";
import { blockStep, reassignStep } from "./steps/reassign.ts";
import { sync } from "./sync.ts";
import { already, type Effect, misuse, type OrderOf, type Origin, refuse, type Target } from "./target.ts";
import { message, sendBack } from "./tell.ts";

export interface Obeyed {
  ledger: Ledger;
  response: Response;
}

type Interpreter<Of extends Verb> = (
  target: Target,
  order: OrderOf<Of>,
  origin: Origin,
) => Effect | undefined;

const INTERPRETERS: { [Of in Verb]: Interpreter<Of> } = {
  start: startOrRetry,
  retry: startOrRetry,
  hold,
  unhold,
  pause: pauseItem,
  resume: resumeItem,
  message,
  "send-back": sendBack,
  review: reviewAgain,
  sync,
  override,
  landable: landOrAsk,
  land: landOrAsk,
  fork,
  pick,
  "step-retry": onStep(retryStep),
  "step-reopen": onStep(reopenStep),
  "step-skip": onStep(skipStep),
  "step-complete": onStep(completeStep),
  "step-block": onStep(blockStep),
  "step-reassign": onStep(reassignStep),
};

/** These would set work going, which a hold forbids. */
const NOT_WHILE_HELD = new Set<Verb>(["start", "retry", "send-back", "review", "sync", "pick", "step-retry"]);

/** The one interpreter of orders, for the terminal and for comments. Nothing, while something is still unread. */
export function obey(board: Board, order: Order, origin: Origin): Obeyed | undefined {
  const { ledger } = board;
  if ("until" in order && order.until !== undefined && order.until <= board.now)
    return { ledger, ...misuse("That time has passed.", "Give one in the future.") };
  if (order.number === undefined) {
    const unknown = refuseUnknownEngine(board.config, order.engine);
    if (unknown) return { ledger, ...unknown };
    return order.verb === "pause" ? pauseBoard(board, order, origin.by) : resumeBoard(board, order);
  }

  const target = targetOf(board, order.number, origin.onPull);
  const effect = target && (obstacleTo(target, order) ?? interpret(target, order, origin));
  return effect && { ledger: record(target, effect, order.verb, origin), response: effect.response };
}

function interpret<Of extends Verb>(target: Target, order: OrderOf<Of>, origin: Origin): Effect | undefined {
  const interpreter: Interpreter<Of> = INTERPRETERS[order.verb as Of];
  return interpreter(target, order, origin);
}

function targetOf(board: Board, named: ItemNumber, onPull: boolean): Target | undefined {
  const job = jobNumbered(board.ledger, named) ?? (onPull ? jobThatOpened(board, named) : undefined);
  const step = job && !job.end ? advance(board, job) : undefined;
  if (step?.decision.reason === "unread") return undefined;
  if (step && ![step.item.job.number, step.item.job.pull].includes(named)) return undefined;
  const end = (step?.item.job ?? job)?.end;
  const item = end ? undefined : step?.item;
  // The pull request of a job that is over stands for itself.
  const number = item?.job.number ?? named;
  const isPull = job ? job.origin !== "issue" || number !== job.number : onPull;
  const home = isPull ? board.pull(number) : board.issue(number);
  if (!home) return undefined;
  const held = item ? isHeld(item) : home.labels.includes("holding") || awaitsHoldLabel(board, number);
  return { board, number, home, item, held, merged: end?.how === "merged" || home.state === "merged" };
}

/** A job learns its pull request's number a tick after opening it, or later if GitHub's reply was lost. */
function jobThatOpened(board: Board, pull: ItemNumber): Job | undefined {
  const branch = board.pull(pull)?.branch;
  return Object.values(board.ledger.jobs).find((job) => job.branch === branch && job.proposal && !job.end);
}

function obstacleTo({ number, home, held, merged }: Target, { verb }: Order): Effect | undefined {
  if (verb === "land" && merged) return already(`#${number} has been merged.`);
  if (verb !== "unhold" && home.state !== "open")
    return refuse(`#${number} is ${home.state}.`, "Orders are for open issues and pull requests.");
  return held && NOT_WHILE_HELD.has(verb)
    ? refuse(`#${number} is on hold.`, "`unhold` it first.")
    : undefined;
}

function record({ board, number, item }: Target, effect: Effect, verb: Verb, { id, by }: Origin): Ledger {
  const { now } = board;
  const { response, job = item?.job, directions, errands = [] } = effect;
  let { ledger } = board;
  if (response.state !== "done") return ledger;
  if (job) {
    const told = remember(job, { kind: "stepped-in", how: verb, by });
    ledger = withJob(ledger, rememberChanges(ledger.jobs[number], told));
  }
  if (directions) ledger = direct(ledger, number, directions, now);
  for (const { on, errand } of errands)
    ledger = owe(ledger, { id: `${id}:${on.number}`, item: number, on: addressOf(on), at: now, errand });
  return ledger;
}
