import { reviveEntrants } from "./attempts/entrants.ts";
import type { ItemNumber, Millis } from "./model/basics.ts";
import type { Claim, Job } from "./model/ledger.ts";
import { NO_USAGE } from "./usage.ts";

const SLUG_LENGTH = 40;

export function newJob(identity: Pick<Job, "number" | "origin" | "branch" | "requestedBy">): Job {
  return {
    number: identity.number,
    origin: identity.origin,
    branch: identity.branch,
    requestedBy: identity.requestedBy,
    restarts: 0,
    paths: [],
    formerHeads: [],
    claims: [],
    lapsed: [],
    verdicts: [],
    suggestions: [],
    feedback: [],
    seen: [],
    echoes: [],
    attempts: 0,
    rounds: 0,
    conflictRounds: 0,
    spend: NO_USAGE,
    spendBefore: { usd: 0, unpricedTokens: 0 },
  };
}

/** Fresh counters. Only a writer's command leads here, which is what bounds every cycle. */
export function resume(job: Job): Job {
  return {
    ...reviveEntrants(job),
    restarts: job.restarts + 1,
    attempts: 0,
    lastFailure: undefined,
    crashes: undefined,
    rounds: 0,
    conflictRounds: 0,
    reviewers: undefined,
    recreate: undefined,
    landing: undefined,
    postponed: undefined,
    stop: undefined,
    end: undefined,
  };
}

/** Fresh counters and a fresh budget. */
export function restart(job: Job): Job {
  return {
    ...resume(job),
    lapsed: job.lapsed.map((claim) => ({ ...claim, reservedUsd: 0 })),
    spendBefore: { usd: job.spend.usd, unpricedTokens: job.spend.unpricedTokens },
  };
}

/** Ends these claims without a result. Whoever runs them notices, stops, and settles what was spent. */
export function lapse(job: Job, claims: Claim[], at: Millis): Job {
  if (claims.length === 0) return job;
  return {
    ...job,
    claims: job.claims.filter((claim) => !claims.includes(claim)),
    lapsed: [
      ...job.lapsed,
      ...claims.map(({ id, reservedUsd, attempt }) => ({ id, reservedUsd, at, attempt })),
    ],
  };
}

/** What is kept of a finished job until it ages out. `seen` keeps a stale read from starting it again. */
export function shrink(job: Job, seen: string[]): Job {
  const { restarts, pull, lapsed, spend, agent, history, news, end, compared, workspace } = job;
  const steps = Object.entries(job.route?.steps ?? {}).map(([key, { state, at, by }]) => [
    key,
    { state, at, by },
  ]);
  const route = job.route && {
    ...job.route,
    steps: Object.fromEntries(steps),
    fan: undefined,
    returned: undefined,
  };
  const kept = { restarts, pull, lapsed, spend, agent, history, news, seen, route, compared, workspace };
  return { ...newJob(job), ...kept, end: end && { ...end, tidied: true } };
}

export function branchFor(number: ItemNumber, title: string): string {
  const slug = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, SLUG_LENGTH)
    .replace(/-$/, "");
  return `ai-${number}-${slug || "issue"}`;
}

/** The number in a name like `ai-12-fix-login`. */
export function numberIn(branchOrWorkspace: string): ItemNumber | undefined {
  const digits = /^ai-(\d+)-/.exec(branchOrWorkspace)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function workspaceOf(job: Job): string {
  return job.origin === "issue" ? (job.workspace ?? job.branch) : branchFor(job.number, job.branch);
}
