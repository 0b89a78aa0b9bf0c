import { chargeEntrant, concludeAttempt, crown } from "../attempts/settle.ts";
import { capList } from "../change/paths.ts";
import { moveHead } from "../head.ts";
import { momentsOf, remember } from "../history.ts";
import type { Change, Millis, Sha, Usage } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { DiffSize } from "../model/contest.ts";
import type { EngineConfig } from "../model/engine.ts";
import type { Assessment, Claim, Coverage, Job, Ledger, Pause, Work } from "../model/ledger.ts";
import type { StepRecord } from "../model/route.ts";
import type { Outcome, Result } from "../model/task.ts";
import { isBuilder, isReviewer, kindOf } from "../roles.ts";
import { endPart } from "../routes/components/end-part.ts";
import { noteOf, withRecord } from "../routes/progress.ts";
import { gistOf } from "../show/suggestions.ts";
import { engineFor, modelFor } from "../steering/engines.ts";
import { DAY, HOUR, MINUTE } from "../time.ts";
import { addUsage } from "../usage.ts";
import { reviewOf } from "../verdicts.ts";
import { withJob } from "./document.ts";

/** A result that has been bounded and scanned, with what the scan learnt of its commit. */
export interface Vetted {
  result: Result;
  change?: Change;
  /** Of an attempt's commit. */
  size?: DiffSize;
  /** The head that the commit replaces, where other builders have moved it since the claim. */
  onto?: Sha;
  withheld?: { work: Work; hash: string };
}

const MOST_SUGGESTIONS = 3;
/** How often trouble that may be lasting is waited out. */
const MOST_DOUBTFUL_WAITS = 3;

/** How long an engine rests when it does not say. */
const REST: Record<Pause["cause"], number> = {
  "usage-limit": 30 * MINUTE,
  "rejected-key": 15 * MINUTE,
  outage: 2 * MINUTE,
};

/**
 * Records a result. One whose claim has lapsed settles the spend and nothing else;
 * one that was settled before changes nothing.
 */
export function settle(ledger: Ledger, vetted: Vetted, now: Millis, config: Config): Ledger {
  const { task, number, usage, outcome } = vetted.result;
  const job = ledger.jobs[number];
  const claim = job?.claims.find(({ id }) => id === task);
  const hold = claim ?? job?.lapsed.find(({ id }) => id === task);
  if (!job || !hold) return ledger;

  const paid = {
    ...chargeEntrant(job, hold.attempt, usage),
    claims: job.claims.filter(({ id }) => id !== task),
    lapsed: job.lapsed.filter(({ id }) => id !== task),
    spend: addUsage(job.spend, usage),
  };
  const next = claim ? record({ ...paid, agent: claim.owner.agent }, claim, vetted, now) : paid;
  const engine = engineFor(config, claim?.override);
  const told = rememberTask(next, claim, vetted.result, engine);
  return pauseEngine(charge(withJob(ledger, told), usage, now), outcome, now, engine);
}

function rememberTask(job: Job, claim: Claim | undefined, result: Result, engine: EngineConfig): Job {
  const { task, usage, outcome } = result;
  const role =
    claim?.role ?? momentsOf(job.history, "task-lapsed").find((lapse) => lapse.task === task)?.role;
  if (!role) return job;
  const model = modelFor(engine, role) ?? engine.kind;
  const spent = { usd: usage.usd, outputTokens: usage.outputTokens };
  return remember(job, {
    kind: "task-ended",
    task,
    role,
    model,
    outcome: claim ? nameOf(outcome) : "late",
    ...spent,
  });
}

function nameOf(outcome: Outcome): string {
  if (outcome.kind === "reviewed") return outcome.verdict;
  return outcome.kind === "stopped" ? outcome.reason : outcome.kind;
}

export function charge(ledger: Ledger, { usd, estimated }: Usage, now: Millis): Ledger {
  const day = Math.max(Math.floor(now / DAY), ledger.today.day);
  return {
    ...ledger,
    today: { day, usd: (ledger.today.day === day ? ledger.today.usd : 0) + (estimated ? 0 : usd) },
  };
}

function pauseEngine(ledger: Ledger, outcome: Outcome, now: Millis, engine: EngineConfig): Ledger {
  if (outcome.kind !== "postponed" || !outcome.pause) return ledger;
  const { cause, until = now + REST[cause] } = outcome.pause;
  // A reset time that has passed, or is absurd, must neither spin the loop nor stop it for good.
  const pause = {
    cause,
    until: Math.min(Math.max(until, now + MINUTE), now + 8 * DAY),
    detail: outcome.detail,
  };
  return { ...ledger, pauses: { ...ledger.pauses, [engine.kind]: pause } };
}

function record(job: Job, claim: Claim, vetted: Vetted, now: Millis): Job {
  const onJob = (its: Job, terms: Claim) => conclude(its, terms, vetted, now);
  return claim.attempt === undefined ? onJob(job, claim) : concludeAttempt(job, claim, vetted, onJob);
}

function conclude(
  job: Job,
  claim: Claim,
  { result: { outcome }, change, withheld }: Vetted,
  now: Millis,
): Job {
  const ended = endPart(job, claim, outcome, now);
  if (ended) return ended;
  const failed = (lastFailure: string) => ({ ...job, attempts: job.attempts + 1, lastFailure });
  const answered = { ...job, postponed: undefined };
  switch (outcome.kind) {
    case "built":
      if (!isBuilder(claim.role) || !change) return failed("Only a builder's result may hold a commit.");
      return crown(built(answered, claim, outcome.work, change, now), now);
    case "reviewed":
      return reviewed(answered, claim, outcome) ?? failed("Only a reviewer's result may hold a verdict.");
    case "reported":
      if (kindOf(claim.role) !== "reporter") return failed("Only a reporter's result may hold a report.");
      return finishStep(answered, claim, { at: now, handoff: outcome.handoff });
    case "stopped":
      return stopped(
        {
          ...answered,
          withheld: withheld ? { ...withheld, covers: claim.covers, approved: false } : job.withheld,
        },
        claim,
        outcome,
        now,
      );
    case "failed":
      return failed(outcome.detail);
    case "postponed": {
      if (outcome.pause) return job;
      const count = (job.postponed?.count ?? 0) + 1;
      if (outcome.ifItLasts && count > MOST_DOUBTFUL_WAITS) {
        return { ...answered, stop: { reason: outcome.ifItLasts, detail: outcome.detail, at: now } };
      }
      return {
        ...job,
        postponed: { count, detail: outcome.detail, until: now + Math.min(HOUR, MINUTE * 2 ** (count - 1)) },
      };
    }
    case "released":
      return job;
  }
}

function cover(job: Job, { textHash = job.textHash, feedback, messages = [] }: Coverage): Job {
  return {
    ...job,
    textHash,
    seen: [...job.seen, ...messages],
    feedback: job.feedback.filter(({ id }) => !feedback.includes(id)),
  };
}

function built(job: Job, claim: Claim, work: Work, change: Change, now: Millis): Job {
  const { title, body, checkExcused, evidence, handoff } = work;
  const proposes = job.pull === undefined && handoff?.proof?.passed !== false;
  // A writer's own push is a former head too, which a lagging read may still show.
  const { head } = claim;
  const isKnown = !head || head === job.change?.head || job.formerHeads.includes(head);
  const started = isKnown ? job : { ...job, formerHeads: [...job.formerHeads, head] };
  return {
    ...finishStep(cover(moveHead(noteRetouched(started, work), change, now), claim.covers), claim, {
      at: now,
      commit: change.head,
      handoff,
    }),
    checkExcused,
    evidence,
    proposal: proposes ? { title, body } : undefined,
    rounds: job.rounds + (claim.usesRound ? 1 : 0),
    conflictRounds: job.conflictRounds + (claim.role === "resolve-conflicts" ? 1 : 0),
  };
}

function noteRetouched(job: Job, { retouched }: Work): Job {
  const { route } = job;
  if (!route || !retouched) return job;
  return {
    ...job,
    route: { ...route, retouched: capList([...new Set([...(route.retouched ?? []), ...retouched])]) },
  };
}

/** Before there is a pull request, only a person's own work comes without a step. */
function finishStep(job: Job, { step }: Claim, record: Omit<StepRecord, "state">): Job {
  const next = { ...job, attempts: 0, lastFailure: undefined };
  if (step) return withRecord(next, step, { state: "done", ...record });
  return job.route && job.pull === undefined ? { ...next, route: { ...job.route, byHand: true } } : next;
}

function reviewed(
  job: Job,
  { id, role, head, owner }: Claim,
  { verdict, summary, findings, followUps }: Assessment,
): Job | undefined {
  if (!isReviewer(role) || head === undefined) return undefined;
  const suggestions = new Map(
    [...followUps, ...job.suggestions].map((suggestion) => [gistOf(suggestion.title), suggestion]),
  );
  const fresh = [...suggestions.values()].filter(
    (suggestion) => !job.suggestions.includes(suggestion) && gistOf(suggestion.title),
  );
  const next = {
    ...job,
    verdicts: [
      ...job.verdicts,
      { id, role, agent: owner.agent, commit: head, holdsFor: head, verdict, summary, findings },
    ],
    suggestions: [...job.suggestions, ...fresh].slice(0, MOST_SUGGESTIONS),
  };
  // One reviewer's answer does not end the other's run of failures.
  return reviewOf(next).missing.length > 0 ? next : { ...next, attempts: 0, lastFailure: undefined };
}

function stopped(job: Job, claim: Claim, outcome: Extract<Outcome, { kind: "stopped" }>, now: Millis): Job {
  const { reason, detail } = outcome;
  // An edit to the issue need not call for a change to the code.
  if (reason === "no-change" && claim.role === "fix" && !claim.usesRound) return cover(job, claim.covers);
  // A later builder may find that an earlier one has left it nothing to do.
  if (reason === "no-change" && claim.step && job.proposal) {
    return finishStep(cover(job, claim.covers), claim, { at: now, handoff: noteOf(detail) });
  }
  // The day's budget is not the fault. The task goes on from its saved work tomorrow.
  if (reason === "task-budget" && claim.limit === "day") return job;
  return {
    ...job,
    stop: {
      reason: reason === "task-budget" && claim.limit === "issue" ? "issue-budget" : reason,
      detail,
      at: now,
    },
  };
}
