import { type Decision, type Item, stop } from "../../item.ts";
import type { Job } from "../../model/ledger.ts";
import type { Assignment } from "../../model/route.ts";
import type { Kept, StepOrders } from "../../model/step-orders.ts";
import { own } from "../../routes/catalogue.ts";
import { keyOf } from "../../routes/progress.ts";

/** `key` is this step, or a part of it. */
export function isWithin(key: string, step: string): boolean {
  return key === step || key.startsWith(`${step}/`);
}

/** The orders that still stand for a step or a part. */
export function ordersFor(job: Job, key: string): StepOrders {
  const orders = own(job.stepOrders, key) ?? {};
  const isLifted = (orders.kept?.stoppedAt ?? job.restarts) < job.restarts;
  return isLifted ? { ...orders, kept: undefined } : orders;
}

export function withOrders(job: Job, key: string, change: StepOrders): Job {
  const all = Object.entries({ ...job.stepOrders, [key]: { ...ordersFor(job, key), ...change } });
  const standing = all.filter(([, { role, override, kept }]) => role ?? override ?? kept);
  return { ...job, stepOrders: standing.length > 0 ? Object.fromEntries(standing) : undefined };
}

/** Stops the route at a step that a writer has kept from the agents. */
export function awaitPerson(item: Item, key: string): Decision | undefined {
  const { job } = item;
  const { kept } = ordersFor(job, key);
  if (!kept) return undefined;
  const marked = withOrders(job, key, { kept: { ...kept, stoppedAt: job.restarts } });
  return stop({ ...item, job: marked }, kept.person ? "step-assigned" : "step-blocked", describe(key, kept));
}

function describe(key: string, { by, reason, person }: Kept): string {
  return person ? `${by} gave \`${key}\` to ${person}.` : `${by} blocked \`${key}\`: ${reason}`;
}

/** The person whom the job has stopped for. */
export function assigneeOf(job: Job): string | undefined {
  if (job.stop?.reason !== "step-assigned") return undefined;
  return Object.values(job.stepOrders ?? {}).find(({ kept }) => kept?.stoppedAt === job.restarts)?.kept
    ?.person;
}

/** A step's tasks as writers have reassigned them. A part that they have kept stops the route after the others. */
export function asReassigned(item: Item, id: string, decision: Decision): Decision {
  const { job } = item;
  if (!job.stepOrders || !decision.start) return decision;
  const keyFor = ({ step }: Assignment) => (step ? keyOf(step) : id);
  const start = decision.start.flatMap((task) => {
    const {
      kept,
      role = task.role,
      override = task.override,
    } = { ...staffOf(job, id), ...staffOf(job, keyFor(task)) };
    return kept ? [] : { ...task, role, override };
  });
  const [first] = decision.start;
  const idle = first && start.length === 0 && job.claims.length === 0;
  return (idle && awaitPerson(item, keyFor(first))) || { ...decision, start };
}

/** Without the keys that hold nothing, so that a part's orders can be laid over its step's. */
function staffOf(job: Job, key: string): StepOrders {
  return Object.fromEntries(Object.entries(ordersFor(job, key)).filter(([, value]) => value !== undefined));
}
