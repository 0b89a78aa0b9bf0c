import type { Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { Route, RouteStatus, RouteStep, StepState, StepStatus } from "../model/route.ts";
import { REASONS, type Reason } from "../reasons.ts";
import { isBuilder } from "../roles.ts";
import { isWithin, ordersFor } from "../steering/steps/standing.ts";
import { DEFAULT_ROUTE } from "./choose.ts";
import { currentStep, isOver, keyOf, partsOf, recordOf, routeOf } from "./progress.ts";
import { describeStep } from "./render.ts";

const MERGING = new Set<Reason>(["queued-to-merge", "in-merge-queue", "merging"]);

/** Each step of a job's route, and its state. With the job's `reason`, its pull request's review and merge follow. */
export function routeStatusOf(item: Pick<Item, "board" | "job">, reason?: Reason): RouteStatus | undefined {
  const { job } = item;
  const route = routeOf(item);
  if (!route || job.origin !== "issue") return undefined;
  const current = job.end || job.pull !== undefined ? undefined : currentStep(job, route);
  const steps = route.steps.map((step) => statusOfStep(job, step, step === current));
  const proposes = job.pull !== undefined || route.steps.some(({ role }) => role && isBuilder(role));
  return {
    name: job.route?.name ?? DEFAULT_ROUTE,
    steps: reason && proposes ? [...steps, ...afterSteps(job, route, reason)] : steps,
  };
}

function statusOfStep(job: Job, step: RouteStep, isCurrent: boolean): StepStatus {
  const state = isCurrent ? stateOfCurrent(job, step.id) : stateOfOther(job, step);
  const parts = partsOf(step, job).flatMap(({ role, step: part }) => {
    const key = keyOf(part);
    if (key === step.id) return [];
    const unrecorded = isCurrent ? stateOfCurrent(job, key) : state;
    return statusAt(job, key, role, recordOf(job, key)?.state ?? unrecorded);
  });
  const { role = step.role } = ordersFor(job, step.id);
  const own = statusAt(job, step.id, describeStep({ ...step, role: step.role && role }), state);
  return parts.length > 0 ? { ...own, parts } : own;
}

function statusAt(job: Job, id: string, usual: string, state: StepState): StepStatus {
  const { role, override, kept } = ordersFor(job, id);
  const agent = [id.includes("/") ? (role ?? usual) : usual, override?.engine, override?.model];
  const what = kept?.person ? `for ${kept.person} to do` : agent.filter(Boolean).join(" with ");
  const isBlocked = kept?.reason !== undefined && state !== "done" && state !== "skipped";
  return isBlocked
    ? { id, state: "blocked", what, by: kept.by }
    : { id, state, what, by: recordOf(job, id)?.by };
}

function stateOfCurrent({ stop, claims }: Job, key: string): StepState {
  if (claims.some(({ step = key }) => isWithin(step, key))) return "running";
  return !stop || stop.reason === "step-approval" || stop.reason === "step-assigned" ? "waiting" : "blocked";
}

function stateOfOther(job: Job, step: RouteStep): StepState {
  const withoutHand = job.route?.byHand ? { ...job, route: { ...job.route, byHand: false } } : job;
  if (isOver(withoutHand, step)) return recordOf(job, step.id)?.state ?? "done";
  return job.route?.byHand || job.pull !== undefined ? "skipped" : "pending";
}

/** They follow from the reason alone, so listing them never costs a comment an edit of its own. */
function afterSteps(job: Job, route: Route, reason: Reason): StepStatus[] {
  const [review, merge] = job.pull === undefined ? (["pending", "pending"] as const) : statesOnPull(reason);
  return [
    { id: "review", state: review, what: "reviews, fixes and CI" },
    { id: "merge", state: merge, what: route.merge ? "always a person" : "the pull request" },
  ];
}

function statesOnPull(reason: Reason): [review: StepState, merge: StepState] {
  const { column } = REASONS[reason];
  if (reason === "merged") return ["done", "done"];
  if (MERGING.has(reason)) return ["done", "running"];
  if (column === "ready" || reason === "draft") return ["done", "waiting"];
  if (column === "done") return ["skipped", "skipped"];
  if (column === "blocked") return ["blocked", "pending"];
  return [column === "held" || column === "queued" ? "waiting" : "running", "pending"];
}
