import { type Decision, type Item, stop } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { RouteStep } from "../model/route.ts";
import { awaitsApproval } from "../rules/commands.ts";
import { openPull } from "../rules/open-pull.ts";
import { awaitPerson } from "../steering/steps/standing.ts";
import { ACTIONS } from "./actions.ts";
import { assign, unstartedParts } from "./assign.ts";
import { findRoute, own } from "./catalogue.ts";
import { explainUnknown, namedBy } from "./choose.ts";
import { fanOut } from "./components/fan-out.ts";
import { askApproval } from "./gate.ts";
import { addedByWriters } from "./labels.ts";
import { currentStep, onRoute, recordOf, routeOf, withRecord } from "./progress.ts";

/** From an issue to an open pull request, or to the end of a route that makes none. */
export function followRoute(item: Item): Decision {
  const { board, job } = item;
  const route = routeOf(item);
  if (!route)
    return {
      reason: "route-unknown",
      detail: explainUnknown(board.snapshot.catalogue, job.route?.name ?? ""),
    };
  const step = currentStep(job, route);
  if (!step) return job.proposal ? openPull(item, job.proposal) : complete(item);
  const next = takeStep(item, step);
  return "reason" in next ? next : { job: next, ...followRoute({ ...item, job: next }) };
}

/** A decision, or the job after progress that needed none. */
function takeStep(item: Item, step: RouteStep): Decision | Job {
  const { board, job } = item;
  if (!isCalledFor(job, step)) return withRecord(job, step.id, { state: "skipped", at: board.now });
  const kept = awaitPerson(item, step.id);
  if (kept) return kept;
  if (step.approve) return stop(item, "step-approval", askApproval(item, step));
  if (step.each) return fanOut(item, step);
  if (!step.action) return assign(item, step, unstartedParts(job, step));
  const outcome = ACTIONS[step.action](item, step);
  if ("reason" in outcome) return outcome;
  return withRecord(job, step.id, { state: "done", at: board.now, handoff: outcome.handoff });
}

function isCalledFor(job: Job, { if: condition, approve }: RouteStep): boolean {
  if (!condition) return true;
  const [id = "", field] = condition.split(".");
  const record = recordOf(job, id);
  // A step in parts has no record of its own, unless it was skipped.
  if (field === undefined) return record?.state !== "skipped";
  // A person who did that step left no data, and a gate stays shut on what is unknown.
  if (approve && record?.by) return true;
  const value = own(record?.handoff?.data, field);
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function complete({ board, job }: Item): Decision {
  return { reason: "completed", job: { ...job, end: { how: "completed", at: board.now, tidied: false } } };
}

/** A writer's `route:` label moves a job that stands still to another route. */
export function followLabel(item: Item): Job {
  const { board, job, issue } = item;
  if (!issue || job.pull !== undefined || job.claims.length > 0 || (!job.stop && routeOf(item))) return job;
  const { catalogue } = board.snapshot;
  const name = namedBy(addedByWriters(board, issue).filter((label) => issue.labels.includes(label)));
  if (name === undefined || !findRoute(catalogue, name)) return job;
  const moved = onRoute(job, catalogue, name);
  if (moved.route?.name === job.route?.name) return job;
  // What awaited approval belonged to the route that it leaves.
  return {
    ...moved,
    proposal: undefined,
    withheld: undefined,
    stop: awaitsApproval(job) ? undefined : job.stop,
  };
}
