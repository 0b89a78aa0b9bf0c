import { restart } from "../../job.ts";
import { isOver } from "../../routes/progress.ts";
import { already, done, type Effect, refuse } from "../target.ts";
import { interrupt, type Place, refuseOver, release } from "./place.ts";
import { isWithin, ordersFor } from "./standing.ts";

export function retryStep(place: Place): Effect {
  const { item, step, key, name, when } = place;
  if (when === "over") return refuseOver(place);
  if (key !== step.id && ordersFor(item.job, step.id).kept)
    return refuse(`All of \`${step.id}\` is kept from the agents.`, "Retry the whole step.");
  if (when === "ahead") {
    const isKept = Object.keys(item.job.stepOrders ?? {}).some(
      (other) => isWithin(other, key) && ordersFor(item.job, other).kept,
    );
    const text = `${name} runs when the route gets there.`;
    return isKept ? { response: done(text), job: release(item.job, key) } : already(text);
  }
  if (step.approve && item.job.stop?.reason === "step-approval")
    return already(`${name} waits for \`/ai approve\`.`);
  return {
    response: done(`${name} starts again, with fresh counters and a fresh budget.`),
    job: release(interrupt(place, restart), key),
  };
}

/** What later steps made of its hand-off is void too, approvals included. Commits stay, since branches only move forward. */
export function reopenStep(place: Place): Effect {
  const { item, route, step, key, name, when } = place;
  const progress = item.job.route;
  const isBegun = Object.keys(progress?.steps ?? {}).some((recorded) => isWithin(recorded, key));
  if (!progress || (when !== "over" && !isBegun)) return already(`${name} is not over.`);

  const index = route.steps.indexOf(step);
  // A step that was skipped ahead of time has had no effect yet.
  const isReached = route.steps.slice(0, index).every((earlier) => isOver(item.job, earlier));
  const later = isReached ? route.steps.slice(index + 1) : [];
  const isVoid = (recorded: string) =>
    recorded === step.id || [key, ...later.map(({ id }) => id)].some((one) => isWithin(recorded, one));
  const steps = Object.fromEntries(Object.entries(progress.steps).filter(([recorded]) => !isVoid(recorded)));
  const job = isReached ? interrupt({ ...place, when: "over" }, restart) : item.job;
  return {
    response: done(
      isReached
        ? `${name} runs again, and so do the steps after it.`
        : `${name} runs when the route gets there.`,
    ),
    job: { ...job, route: { ...progress, steps } },
  };
}
