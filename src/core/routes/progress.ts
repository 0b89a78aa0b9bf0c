import type { Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type {
  Assignment,
  Catalogue,
  Handed,
  Route,
  RouteStep,
  StepRecord,
  TaskStep,
} from "../model/route.ts";
import { findRoute, own } from "./catalogue.ts";
import { DEFAULT_ROUTE } from "./choose.ts";

type Routed = Pick<Item, "board" | "job">;

/** The job at the start of this route. */
export function onRoute(job: Job, custom: Catalogue | undefined, name: string): Job {
  const isPlain = name === DEFAULT_ROUTE && !own(custom?.routes, name);
  return { ...job, route: isPlain ? undefined : { name, steps: {} } };
}

/** Nothing, when this checkout does not define it. A job keeps the shipped `change` that it began on. */
export function routeOf({ board, job }: Routed): Route | undefined {
  return job.route
    ? findRoute(board.snapshot.catalogue, job.route.name)
    : findRoute(undefined, DEFAULT_ROUTE);
}

export function keyOf({ id, part }: Pick<TaskStep, "id" | "part">): string {
  return part === undefined ? id : `${id}/${part}`;
}

export function recordOf(job: Job, key: string): StepRecord | undefined {
  return own(job.route?.steps, key);
}

export function withRecord(job: Job, key: string, record: StepRecord): Job {
  const { route } = job;
  return route ? { ...job, route: { ...route, steps: { ...route.steps, [key]: record } } } : job;
}

/** The tasks that a step consists of. A gate and an action have none. */
export function partsOf(
  { id, role, brief, expect, parallel = [] }: RouteStep,
  _job?: Job,
): Required<Pick<Assignment, "role" | "step">>[] {
  if (role) return [{ role, step: { id, brief, expect } }];
  return parallel.map((part) => ({ role: part.role, step: { id, part: part.id, brief: part.brief } }));
}

/** A record of the step itself ends it, whatever its parts have done. */
export function isOver(job: Job, step: RouteStep): boolean {
  if (!job.route) return job.proposal !== undefined || job.pull !== undefined;
  if (job.route.byHand || recordOf(job, step.id)) return true;
  const parts = partsOf(step);
  return parts.length > 0 && parts.every((part) => recordOf(job, keyOf(part.step)));
}

export function currentStep(job: Job, { steps }: Route): RouteStep | undefined {
  return steps.find((step) => !isOver(job, step));
}

/** What a step and its parts have handed on. */
export function handoffsOf({ route }: Job, { id }: RouteStep): Handed[] {
  return Object.entries(route?.steps ?? {})
    .filter(([key]) => key === id || key.startsWith(`${id}/`))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([from, { handoff, commit }]) => (handoff ? [{ ...handoff, from, commit }] : []));
}

/** Step by step, what was handed on before this one, or else in the whole route. Parts never hear of each other. */
export function handoffsBefore(item: Routed, id?: string): Handed[][] {
  const steps = routeOf(item)?.steps ?? [];
  const place = steps.findIndex((step) => step.id === id);
  return (place < 0 ? steps : steps.slice(0, place))
    .map((step) => handoffsOf(item.job, step))
    .filter((handoffs) => handoffs.length > 0);
}
