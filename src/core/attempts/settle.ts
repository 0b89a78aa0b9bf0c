import type { Vetted } from "../ledger/settle.ts";
import type { Millis, Usage } from "../model/basics.ts";
import type { Entrant } from "../model/contest.ts";
import type { Claim, Job } from "../model/ledger.ts";
import { isBuilder } from "../roles.ts";
import { addUsage } from "../usage.ts";
import { closeContest } from "./compare.ts";
import { findEntrant, seenFrom, withContest, withEntrant } from "./entrants.ts";
import { attemptWorkspace } from "./workspaces.ts";

export function chargeEntrant(job: Job, id: number | undefined, usage: Usage): Job {
  const entrant = findEntrant(job, id);
  return entrant ? withEntrant(job, entrant.id, { spend: addUsage(entrant.spend, usage) }) : job;
}

/** Records a result against its attempt alone. `conclude` says what any but a commit would do to a job. */
export function concludeAttempt(
  job: Job,
  claim: Claim,
  { result: { outcome }, change, size }: Vetted,
  conclude: (job: Job, claim: Claim) => Job,
): Job {
  const entrant = findEntrant(job, claim.attempt);
  if (!entrant) return job;
  const agent = isBuilder(claim.role) ? claim.owner.agent : entrant.agent;
  if (outcome.kind === "built" && isBuilder(claim.role) && change) {
    const built = { work: outcome.work, covers: claim.covers, size };
    return withEntrant(job, entrant.id, { ...UNTRIED, agent, built, change });
  }
  // To change nothing is never an attempt's answer, as it can be a step's or a fixer's.
  const own = conclude(seenFrom(job, entrant), { ...claim, step: undefined, usesRound: true });
  const { suggestions, attempts, lastFailure, postponed, stop, withheld } = own;
  const verdicts = entrant.built ? own.verdicts : [];
  const course = { agent, verdicts, suggestions, attempts, lastFailure, postponed, stop, withheld };
  return withEntrant(job, entrant.id, course);
}

/** An attempt that has yet to come to anything. */
export const UNTRIED = {
  built: undefined,
  change: undefined,
  reviewers: undefined,
  verdicts: [],
  suggestions: [],
  attempts: 0,
  lastFailure: undefined,
  postponed: undefined,
  stop: undefined,
  withheld: undefined,
} satisfies Partial<Entrant>;

/** For a job whose head has just been published. If that is the picked commit, its verdicts come with it. */
export function crown(job: Job, now: Millis): Job {
  if (!job.contest?.begun) return job;
  const winner = findEntrant(job, job.contest.picked?.id);
  if (!winner || winner.change?.head !== job.change?.head)
    return closeContest(withContest(job, { picked: undefined }), now);
  return {
    ...closeContest(job, now),
    workspace: attemptWorkspace(job, winner.id),
    agent: winner.agent,
    verdicts: [...job.verdicts, ...winner.verdicts],
    suggestions: job.suggestions.length > 0 ? job.suggestions : winner.suggestions,
  };
}
