import type { Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { RouteStatus, RouteStep, StepState } from "../model/route.ts";
import { DEFAULT_ROUTE } from "./choose.ts";
import { currentStep, isOver, recordOf, routeOf } from "./progress.ts";
import { describeStep } from "./render.ts";

/** Each step of a job's route, and its state. */
export function routeStatusOf(item: Pick<Item, "board" | "job">): RouteStatus | undefined {
  const { job } = item;
  const route = routeOf(item);
  if (!route) return undefined;
  const current = job.end || job.pull !== undefined ? undefined : currentStep(job, route);
  return {
    name: job.route?.name ?? DEFAULT_ROUTE,
    steps: route.steps.map((step) => ({
      id: step.id,
      state: step === current ? stateOfCurrent(job) : stateOfOther(job, step),
      what: describeStep(step),
      by: recordOf(job, step.id)?.by,
    })),
  };
}

function stateOfCurrent({ stop, claims }: Job): StepState {
  if (stop) return stop.reason === "step-approval" ? "waiting" : "blocked";
  return claims.length > 0 ? "running" : "waiting";
}

function stateOfOther(job: Job, step: RouteStep): StepState {
  const withoutHand = { ...job, route: job.route && { ...job.route, byHand: false } };
  if (isOver(withoutHand, step)) return recordOf(job, step.id)?.state ?? "done";
  return job.route?.byHand || job.pull !== undefined ? "skipped" : "pending";
}
