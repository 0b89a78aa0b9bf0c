import { budgetLeft, isSpent, partOf, reservedBy } from "../budget.ts";
import type { Item } from "../item.ts";
import type { Allowance, Entrant } from "../model/contest.ts";
import type { Job } from "../model/ledger.ts";
import { MINUTE } from "../time.ts";
import { isFinished } from "./compare.ts";
import { mapEntrants, seenFrom } from "./entrants.ts";

/** A builder leaves the rest of its attempt's share to the reviewers. */
export const BUILDERS_PART = 0.8;

/** An interrupted agent reports what it spent within this time, which frees the rest of its reservation. */
const REPORTING_TIME = 2 * MINUTE;

/** Divides what is left of the issue's budget equally among the attempts that have work to do and no share. */
export function shareBudget({ board, job }: Item): Job {
  const needy = job.contest?.entrants.filter((one) => !one.allowance && !isFinished(job, one)) ?? [];
  if (needy.length === 0) return job;
  // What interrupted tasks still hold comes back when they report.
  const share = partOf(
    budgetLeft(board.config, { ...job, lapsed: unreported({ board, job }) }),
    1 / needy.length,
  );
  return mapEntrants(job, (entrant) => {
    const { usd, unpricedTokens } = entrant.spend;
    const allowance = { usd: usd + share.usd, outputTokens: unpricedTokens + share.outputTokens };
    return needy.includes(entrant) ? { ...entrant, allowance } : entrant;
  });
}

function unreported({ board, job }: Item): Job["lapsed"] {
  return job.lapsed.filter(({ at }) => board.now >= at + REPORTING_TIME);
}

/** What an attempt's next tasks may have between them. */
export function shareLeft({ board, job }: Item, entrant: Entrant): Allowance {
  const { allowance = { usd: 0, outputTokens: 0 }, spend } = entrant;
  const { claims, lapsed } = seenFrom(job, entrant);
  const ofIssue = budgetLeft(board.config, job);
  return {
    usd: Math.min(allowance.usd - spend.usd - reservedBy([...claims, ...lapsed]), ofIssue.usd),
    outputTokens: Math.min(allowance.outputTokens - spend.unpricedTokens, ofIssue.outputTokens),
  };
}

/** Until then, what is left for the job, or for this attempt, looks smaller than it is. */
export function awaitsReport({ board, job }: Item, id?: number): boolean {
  return job.lapsed.some(
    ({ attempt = id, reservedUsd, at }) =>
      attempt === id && reservedUsd > 0 && !board.reached(at + REPORTING_TIME),
  );
}

export function isPenniless(item: Item, entrant: Entrant): boolean {
  return isSpent(partOf(shareLeft(item, entrant), BUILDERS_PART)) && !awaitsReport(item, entrant.id);
}
