import type { Millis } from "../model/basics.ts";
import type { Comparison, Entrant, Placing } from "../model/contest.ts";
import type { Job } from "../model/ledger.ts";
import { cut, oneLine } from "../text.ts";
import { reviewOf } from "../verdicts.ts";
import { seenFrom } from "./entrants.ts";
import { rank } from "./rank.ts";
import { attemptWorkspace } from "./workspaces.ts";

const LONGEST_SUMMARY = 160;

/** The attempts that are under way, or else the last that were. */
export function comparisonOf(job: Job): Comparison | undefined {
  const { contest, compared } = job;
  if (!contest) return compared;
  const ranked = rank(job);
  return {
    attempts: contest.entrants.map((entrant) => ({
      ...placingOf(job, entrant),
      rank: ranked.indexOf(entrant) + 1 || undefined,
    })),
    picked: contest.picked,
  };
}

/** Of a contest that is over, only the comparison is kept. Its claims must have ended. */
export function closeContest(job: Job, endedAt: Millis): Job {
  const comparison = job.contest?.begun && comparisonOf(job);
  if (!comparison) return job.contest ? { ...job, contest: undefined } : job;
  const attempts = comparison.attempts.map(
    (placing): Placing =>
      placing.state === "picked" || placing.state === "stopped"
        ? placing
        : { ...placing, state: "passed-over" },
  );
  return { ...job, contest: undefined, compared: { ...comparison, attempts, endedAt } };
}

/** It has stopped, or has its commit and every verdict on it. */
export function isFinished(job: Job, entrant: Entrant): boolean {
  const own = seenFrom(job, entrant);
  return own.claims.length === 0 && (!!own.stop || (!!entrant.built && reviewOf(own).missing.length === 0));
}

function placingOf(job: Job, entrant: Entrant): Placing {
  const { id, built, override, agent, verdicts, spend, stop } = entrant;
  const summary = stop?.detail ?? built?.work.summary ?? entrant.postponed?.detail;
  return {
    id,
    workspace: attemptWorkspace(job, id),
    state: stateOf(job, entrant),
    engine: [override?.engine ?? agent, override?.model].filter(Boolean).join("/") || undefined,
    commit: built?.work.commit,
    check: checkOf(entrant),
    checks: built?.work.evidence?.checks,
    verdicts: verdicts
      .map(({ role, verdict, findings }) => ({ role, verdict, findings: findings.length }))
      .sort((a, b) => (a.role < b.role ? -1 : 1)),
    size: built?.size,
    spend,
    stop: stop?.reason,
    summary: summary && cut(oneLine(summary), LONGEST_SUMMARY),
  };
}

function stateOf(job: Job, entrant: Entrant): Placing["state"] {
  if (job.contest?.picked?.id === entrant.id) return "picked";
  if (isFinished(job, entrant)) return entrant.built ? "finished" : "stopped";
  if (entrant.built) return "in-review";
  return seenFrom(job, entrant).claims.length > 0 ? "working" : "waiting";
}

function checkOf({ built, stop }: Entrant): Placing["check"] {
  if (!built) return stop?.reason === "check-failed" ? "failed" : undefined;
  if (built.work.checkExcused) return "excused";
  return built.work.evidence?.checks?.some(({ state }) => state === "passed") ? "passed" : "none";
}
