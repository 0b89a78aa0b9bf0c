import { type Decision, type Item, stop } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { RouteStep } from "../model/route.ts";
import { openPull } from "../rules/open-pull.ts";
import { ACTIONS } from "./actions.ts";
import { findRoute } from "./catalogue.ts";
import { explainUnknown, namedBy } from "./choose.ts";
import { askApproval } from "./gate.ts";
import { currentStep, keyOf, onRoute, partsOf, recordOf, routeOf, withRecord } from "./progress.ts";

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
  if (step.approve) return stop(item, "step-approval", askApproval(item, step));
  if (!step.action) return assign(item, step);

  const outcome = ACTIONS[step.action](item, step);
  if ("reason" in outcome) return outcome;
  const next = withRecord(job, step.id, { state: "done", at: board.now, handoff: outcome.handoff });
  return { job: next, ...followRoute({ ...item, job: next }) };
}

function assign({ board, job }: Item, step: RouteStep): Decision {
  const parts = partsOf(step);
  if (!job.route) return { reason: "to-implement", start: parts.map(({ role }) => ({ role })) };
  const isOpen = (key: string) => !recordOf(job, key) && !job.claims.some((claim) => claim.step === key);
  const start =
    job.attempts < board.config.maxAttempts ? parts.filter((part) => isOpen(keyOf(part.step))) : [];
  return { reason: job.claims.length > 0 ? "step-running" : "to-step", detail: step.id, start };
}

function complete({ board, job }: Item): Decision {
  return { reason: "completed", job: { ...job, end: { how: "completed", at: board.now, tidied: false } } };
}

/**
 * A `route:` label moves a job that stands still to another route. People without write access can set
 * labels, so a job that is running keeps its route, and with it its gates.
 */
export function followLabel(item: Item): Job {
  const { board, job, issue } = item;
  if (!issue || job.pull !== undefined || job.claims.length > 0 || (!job.stop && routeOf(item))) return job;
  const { catalogue } = board.snapshot;
  const name = namedBy(issue.labels);
  if (name === undefined || !findRoute(catalogue, name)) return job;
  const moved = onRoute(job, catalogue, name);
  return moved.route?.name === job.route?.name ? job : { ...moved, proposal: undefined, withheld: undefined };
}
