import { remember, rememberChanges } from "../history.ts";
import type { Millis, Owner } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { Claim, Job, Ledger } from "../model/ledger.ts";
import type { Start } from "../model/plan.ts";
import { agentName } from "../steering/engines.ts";
import { MINUTE } from "../time.ts";
import { withJob } from "./document.ts";

interface When {
  now: Millis;
  config: Config;
}

const deadlineFrom = ({ now, config }: When) => now + config.staleMinutes * MINUTE;

export function addClaim(ledger: Ledger, start: Start, id: string, owner: Owner, when: When): Ledger {
  const recorded = ledger.jobs[start.task.issue.number];
  const job = start.job ? rememberChanges(recorded, start.job) : recorded;
  if (!job) throw new Error(`No job #${start.task.issue.number} to claim.`);
  const agent = agentName(when.config, owner.agent, start.terms.override);
  const claim = {
    ...start.terms,
    id,
    owner: { ...owner, agent },
    startedAt: when.now,
    deadline: deadlineFrom(when),
  };
  const claimed = { ...job, claims: [...job.claims, claim] };
  return withJob(ledger, remember(claimed, { kind: "task-started", task: id, role: claim.role }));
}

export function findClaim(ledger: Ledger, id: string): { job: Job; claim: Claim } | undefined {
  for (const job of Object.values(ledger.jobs)) {
    const claim = job.claims.find((candidate) => candidate.id === id);
    if (claim) return { job, claim };
  }
  return undefined;
}

/** A claim is renewed once a third of its life has passed, which leaves room for two failures. */
export function isRenewalDue(claim: Claim, when: When): boolean {
  return claim.deadline - when.now < (2 / 3) * when.config.staleMinutes * MINUTE;
}

/** Makes a dead process's claims this one's, for tasks that have run on without it. */
export function inheritClaims(
  ledger: Ledger,
  ids: string[],
  { machine, process }: Owner,
  when: When,
): Ledger {
  return changeClaims(ledger, ids, (claim) => ({
    ...claim,
    owner: { ...claim.owner, machine, process },
    deadline: deadlineFrom(when),
  }));
}

/** Even past its deadline: a laptop that wakes keeps its claims, unless another loop has reaped them. */
export function renewClaims(ledger: Ledger, ids: string[], when: When): Ledger {
  return changeClaims(ledger, ids, (claim) =>
    isRenewalDue(claim, when) ? { ...claim, deadline: deadlineFrom(when) } : undefined,
  );
}

function changeClaims(ledger: Ledger, ids: string[], change: (claim: Claim) => Claim | undefined): Ledger {
  return ids.reduce((current, id) => {
    const found = findClaim(current, id);
    const changed = found && change(found.claim);
    if (!changed) return current;
    const claims = found.job.claims.map((claim) => (claim.id === id ? changed : claim));
    return withJob(current, { ...found.job, claims });
  }, ledger);
}
