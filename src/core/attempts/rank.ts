import type { Entrant } from "../model/contest.ts";
import type { Job } from "../model/ledger.ts";
import { reviewOf } from "../verdicts.ts";
import { seenFrom } from "./entrants.ts";

/** The ranking, as people are told it. `scoresOf` follows it point by point. */
export const RANKING =
  "passing checks, then the reviews, no weakened test, fewer findings, a smaller diff, a lower cost, and the lower number";

/** The attempts that have something to publish, the best first. One that awaits an approval comes last. */
export function rank(job: Job): Entrant[] {
  return (job.contest?.entrants ?? [])
    .filter(({ built, withheld }) => built ?? withheld)
    .map((entrant) => ({ entrant, scores: scoresOf(job, entrant) }))
    .sort((a, b) => a.scores.map((score, index) => score - (b.scores[index] ?? 0)).find(Boolean) ?? 0)
    .map(({ entrant }) => entrant);
}

/** Lower is better. */
function scoresOf(job: Job, entrant: Entrant): number[] {
  const { id, built, change, verdicts, spend } = entrant;
  const { added = 0, removed = 0 } = built?.size ?? {};
  return [
    built ? 0 : 1,
    built?.work.checkExcused ? 1 : 0,
    built ? scoreOfReviews(seenFrom(job, entrant)) : 0,
    change?.weakenedTests.length ?? 0,
    verdicts.flatMap(({ findings }) => findings).length,
    added + removed,
    spend.usd,
    spend.unpricedTokens,
    id,
  ];
}

/** A missing verdict is not a pass, but it is no objection either. */
function scoreOfReviews(job: Job): number {
  const { verdicts, missing } = reviewOf(job);
  const count = (kind: string) => verdicts.filter(({ verdict }) => verdict === kind).length;
  if (count("changes") > 0) return 2 + count("changes");
  return missing.length > 0 ? 2 : Math.min(count("pass-notes"), 1);
}
