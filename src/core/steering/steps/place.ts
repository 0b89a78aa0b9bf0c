import type { Item } from "../../item.ts";
import { lapse, resume } from "../../job.ts";
import type { Role } from "../../model/basics.ts";
import type { Job } from "../../model/ledger.ts";
import type { Route, RouteStep } from "../../model/route.ts";
import { isBuilder } from "../../roles.ts";
import { currentStep, isOver, keyOf, partsOf, recordOf, routeOf } from "../../routes/progress.ts";
import type { StepOrder } from "../order.ts";
import { type Effect, misuse, type Origin, refuse, type Target } from "../target.ts";
import { isWithin, ordersFor, withOrders } from "./standing.ts";

/** The step, or the part of one, that an order names. */
export interface Place {
  item: Item;
  route: Route;
  step: RouteStep;
  /** `<step>` or `<step>/<part>` */
  key: string;
  /** For replies. */
  name: string;
  when: "over" | "current" | "ahead";
  /** Those that the route gives it. A gate and an action have none. */
  roles: Role[];
}

/** They are listed after a route's own steps, and no order for a step reaches them. */
const ON_PULL = new Map([
  ["review", "Every pull request is reviewed. `review` repeats that, and `send-back` asks for a change."],
  ["merge", "`land` merges what has passed review and CI, and `hold` keeps it from being merged."],
]);

/** Finds the step that an order names, for an interpreter that then only has to change it. */
export function onStep<Of extends StepOrder>(
  interpret: (place: Place, order: Of, origin: Origin) => Effect | undefined,
) {
  return (target: Target, order: Of, origin: Origin): Effect | undefined => {
    const place = placeOf(target, order.step.toLowerCase());
    return "response" in place ? place : interpret(place, order, origin);
  };
}

function placeOf({ number, item }: Target, key: string): Place | Effect {
  if (item?.job.origin !== "issue")
    return refuse(`#${number} is on no route.`, "`start` sets an issue going, from its first step.");
  const { job } = item;
  const route = routeOf(item);
  if (!route) return refuse(`The route of #${number} is not known here.`, "Update the checkout.");

  const step = route.steps.find(({ id }) => isWithin(key, id));
  const parts = step ? partsOf(step, job).filter((part) => [step.id, keyOf(part.step)].includes(key)) : [];
  if (!step || (key !== step.id && parts.length === 0)) {
    const hint = ON_PULL.get(key);
    if (hint) return refuse(`\`${key}\` is not a step that can be changed.`, hint);
    const names = (step ? partsOf(step, job).map((part) => keyOf(part.step)) : []).concat(
      route.steps.map(({ id }) => id),
    );
    return misuse(`#${number} has no such step.`, `Choose from: ${[...new Set(names)].join(", ")}.`);
  }

  const current = currentStep(job, route);
  // The pull request may have been opened a moment ago, by a loop that has not recorded it yet.
  if (job.pull !== undefined || (!current && job.proposal))
    return refuse(
      `The steps of #${number} are over, and its work is in a pull request.`,
      "`send-back` has it changed. To go through the route again, close the pull request and `retry`.",
    );
  const when = isOver(job, step) || recordOf(job, key) ? "over" : step === current ? "current" : "ahead";
  return {
    item,
    route,
    step,
    key,
    name: `\`${key}\` of #${number}`,
    when,
    roles: parts.map(({ role }) => role),
  };
}

export function builds({ role }: RouteStep): boolean {
  return role !== undefined && isBuilder(role);
}

export function refuseOver({ name }: Place): Effect {
  return refuse(`${name} is over.`, "`step reopen` goes back to it.");
}

/** The job with whatever ran on this place ended, and whatever stopped it lifted. A step ahead disturbs nothing. */
export function interrupt({ item: { board, job }, key, when }: Place, goOn = resume): Job {
  if (when === "ahead") return job;
  // Only reopening touches a step that is over, and then all that follows it is void. Its other parts are not.
  const [id = key] = key.split("/");
  const isSibling = (step: string) => isWithin(step, id) && !isWithin(step, key);
  const ended = job.claims.filter(({ step }) => step === undefined || !isSibling(step));
  // An order for one part must not lift the block on another, as starting the job again would.
  const renewed = Object.keys(job.stepOrders ?? {}).reduce((next, other) => {
    const { kept } = ordersFor(job, other);
    return withOrders(next, other, { kept: kept && { ...kept, stoppedAt: undefined } });
  }, job);
  return { ...goOn(lapse(renewed, ended, board.now)), withheld: undefined };
}

/** Gives a step and its parts back to the agents. */
export function release(job: Job, key: string): Job {
  return Object.keys(job.stepOrders ?? {})
    .filter((other) => isWithin(other, key))
    .reduce((next, other) => withOrders(next, other, { kept: undefined }), job);
}
