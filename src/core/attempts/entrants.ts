import type { Contest, Entrant } from "../model/contest.ts";
import type { Job } from "../model/ledger.ts";

export function findEntrant({ contest }: Job, id: number | undefined): Entrant | undefined {
  return contest?.entrants.find((entrant) => entrant.id === id);
}

export function withContest(job: Job, change: Partial<Contest>): Job {
  return job.contest ? { ...job, contest: { ...job.contest, ...change } } : job;
}

export function mapEntrants(job: Job, change: (entrant: Entrant) => Entrant): Job {
  return withContest(job, { entrants: job.contest?.entrants.map(change) });
}

export function withEntrant(job: Job, id: number, change: Partial<Entrant>): Job {
  return mapEntrants(job, (entrant) => (entrant.id === id ? { ...entrant, ...change } : entrant));
}

/** The job as if this attempt were its only work, so that the rules for a job serve an attempt too. */
export function seenFrom(job: Job, entrant: Entrant): Job {
  const {
    id,
    built,
    change,
    reviewers,
    verdicts,
    suggestions,
    attempts,
    lastFailure,
    postponed,
    stop,
    withheld,
  } = entrant;
  return {
    ...job,
    ...{ suggestions, attempts, lastFailure, postponed, stop, withheld },
    ...(built && { change, reviewers, verdicts, evidence: built.work.evidence }),
    claims: job.claims.filter(({ attempt }) => attempt === id),
    lapsed: job.lapsed.filter(({ attempt }) => attempt === id),
  };
}

/** Whatever restarts a stopped job gives each stopped attempt fresh counters and a fresh share. */
export function reviveEntrants(job: Job): Job {
  if (!job.stop) return job;
  return mapEntrants(job, (entrant) => ({
    ...entrant,
    attempts: 0,
    lastFailure: undefined,
    postponed: undefined,
    stop: undefined,
    allowance: undefined,
  }));
}
