import type { Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type {
  Catalogue,
  Handed,
  Handoff,
  PartOfStep,
  Route,
  RouteStep,
  StepRecord,
  TaskStep,
} from "../model/route.ts";
import { isBuilder } from "../roles.ts";
import { findRoute, own } from "./catalogue.ts";
import { DEFAULT_ROUTE } from "./choose.ts";
import { abridge } from "./components/abridge.ts";
import { partsOfEach } from "./components/parts.ts";

type Routed = Pick<Item, "board" | "job">;

/** The job at the start of this route. */
export function onRoute(job: Job, custom: Catalogue | undefined, name: string): Job {
  const isPlain = name === DEFAULT_ROUTE && !own(custom?.routes, name);
  return { ...job, route: isPlain ? undefined : { name, steps: {} }, stepOrders: undefined };
}

/** Nothing, when this checkout does not define it. A job keeps the shipped `change` that it began on. */
export function routeOf({ board, job }: Routed): Route | undefined {
  return job.route
    ? findRoute(board.snapshot.catalogue, job.route.name)
    : findRoute(undefined, DEFAULT_ROUTE);
}

/** Says what a step's task may not publish. The ledger of a private repository is no more public than its code. */
export function withDiscretion(item: Routed, step: TaskStep): TaskStep {
  if (item.board.snapshot.repository.private) return { ...step, private: true };
  const { confidential } = routeOf(item)?.steps.find(({ id }) => id === step.id) ?? {};
  return confidential ? { ...step, confidential } : step;
}

export function keyOf({ id, part }: Pick<TaskStep, "id" | "part">): string {
  return part === undefined ? id : `${id}/${part}`;
}

export function recordOf(job: Job, key: string): StepRecord | undefined {
  return own(job.route?.steps, key);
}

export function withRecord(job: Job, key: string, record: StepRecord): Job {
  const { route } = job;
  if (!route) return job;
  const isOneOfMany = route.fan && key.startsWith(`${route.fan.step}/`);
  const handoff = record.handoff && isOneOfMany ? abridge(record.handoff) : record.handoff;
  return { ...job, route: { ...route, steps: { ...route.steps, [key]: { ...record, handoff } } } };
}

/** The job as if this step, and its parts, had not been done. */
export function withoutRecords(job: Job, id: string): Job {
  const steps = Object.entries(job.route?.steps ?? {}).filter(([key]) => key.split("/")[0] !== id);
  return { ...job, route: job.route && { ...job.route, steps: Object.fromEntries(steps) } };
}

/** A hand-off that is only these words. */
export function noteOf(summary: string): Handoff {
  return { summary, decisions: [], risks: [], evidence: [] };
}

/** The tasks that a step consists of. A gate and an action have none, and one with `each` only while it runs. */
export function partsOf(step: RouteStep, job?: Job): PartOfStep[] {
  const { id, role, brief, expect, each, parallel = [] } = step;
  if (each) return job ? partsOfEach(job, step) : [];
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

/** Step by step, what was handed on before this one, or else in the whole route. Reporters never hear of each other. */
export function handoffsBefore(item: Routed, id?: string): Handed[][] {
  const steps = routeOf(item)?.steps ?? [];
  const place = steps.findIndex((step) => step.id === id);
  const earlier = (place < 0 ? steps : steps.slice(0, place)).map((step) => handoffsOf(item.job, step));
  return [...earlier, handoffsWithin(item.job, steps[place])].filter((handoffs) => handoffs.length > 0);
}

/** What the step just before this one handed on. */
export function previousHandoff(item: Routed, { id }: RouteStep): Handed | undefined {
  const steps = routeOf(item)?.steps ?? [];
  const previous = steps[steps.findIndex((step) => step.id === id) - 1];
  return previous && handoffsOf(item.job, previous)[0];
}

/** What a task hears of its own step: the answer that was sent back, or what the waves have done so far. */
function handoffsWithin(job: Job, step: RouteStep | undefined): Handed[] {
  const { returned } = job.route ?? {};
  if (step?.each && isBuilder(step.role ?? "")) return handoffsOf(job, step);
  if (!returned || returned.step !== step?.id) return [];
  return [{ ...returned.handoff, from: `${step.id} (your last answer, refused for what its risks list)` }];
}
