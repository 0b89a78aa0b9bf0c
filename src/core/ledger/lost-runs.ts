import type { Millis } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Result } from "../model/task.ts";

/**
 * A run that never reported may have spent all that its task was allowed, so that much stays reserved for each,
 * as for a claim that lapsed. It belongs in the swap that settles the result, after which it changes nothing.
 */
export function reserveLostRuns(ledger: Ledger, { task, number, lostRuns }: Result, at: Millis): Ledger {
  const job = ledger.jobs[number];
  const hold = job && [...job.claims, ...job.lapsed].find(({ id }) => id === task);
  if (!hold || !lostRuns) return ledger;
  const lost = { id: `${task}-lost`, reservedUsd: lostRuns * hold.reservedUsd, at, attempt: hold.attempt };
  return { ...ledger, jobs: { ...ledger.jobs, [number]: { ...job, lapsed: [...job.lapsed, lost] } } };
}
