import type { Decision, Item } from "../item.ts";
import type { Job } from "../model/ledger.ts";
import type { PartOfStep, RouteStep } from "../model/route.ts";
import { asReassigned } from "../steering/steps/standing.ts";
import { findRole } from "./catalogue.ts";
import { keyOf, partsOf, recordOf } from "./progress.ts";

/** Those that are neither over nor running. */
export function unstartedParts(job: Job, step: RouteStep): PartOfStep[] {
  const isOpen = (key: string) => !recordOf(job, key) && !job.claims.some((claim) => claim.step === key);
  return partsOf(step, job).filter((part) => isOpen(keyOf(part.step)));
}

export function assign(item: Item, step: RouteStep, parts: PartOfStep[]): Decision {
  const decision = asReassigned(item, step.id, asPlanned(item, step, parts));
  // The role that a writer gave the step to may be missing from this checkout.
  const unknown = decision.start?.find(({ role }) => !findRole(item.board.snapshot.catalogue, role));
  return unknown ? { reason: "role-unknown", detail: unknown.role } : decision;
}

function asPlanned({ board, job }: Item, step: RouteStep, parts: PartOfStep[]): Decision {
  if (!job.route) return { reason: "to-implement", start: parts.map(({ role }) => ({ role })) };
  const start = job.attempts < board.config.maxAttempts ? parts : [];
  return { reason: job.claims.length > 0 ? "step-running" : "to-step", detail: step.id, start };
}
