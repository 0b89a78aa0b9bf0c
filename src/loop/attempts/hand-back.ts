import { builderOf } from "../../core/attempts/contend.ts";
import { findEntrant, withContest, withEntrant } from "../../core/attempts/entrants.ts";
import { contested } from "../../core/attempts/follow.ts";
import { UNTRIED } from "../../core/attempts/settle.ts";
import { attemptIn } from "../../core/attempts/workspaces.ts";
import type { Item } from "../../core/item.ts";
import { lapse, numberIn } from "../../core/job.ts";
import { addClaim } from "../../core/ledger/claims.ts";
import { withJob } from "../../core/ledger/document.ts";
import { settle } from "../../core/ledger/settle.ts";
import type { ItemNumber, Sha } from "../../core/model/basics.ts";
import type { Entrant } from "../../core/model/contest.ts";
import { handBackTask } from "../../core/workspaces/take-over.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { LocalWorker } from "../open-worker.ts";
import { type HandBackOptions, runByHand } from "../workspaces/hand-back.ts";
import { readStanding } from "../workspaces/standing.ts";
import { shelveAttempt } from "./shelve.ts";

export interface Joined {
  item: Item;
  entrant: Entrant;
}

/** After `unrevised` the attempt is as it was, and the person's changes are in its workspace. */
export type Revision = { issue: ItemNumber; attempt: number } & (
  | { state: "revised"; commit: Sha }
  | { state: "unrevised"; detail: string }
);

/** The attempt whose workspace this is, while none is picked. The ranking then leaves the choice to a person. */
export async function joinAttempt(loop: LocalLoop, workspace: string): Promise<Joined | undefined> {
  const number = numberIn(workspace);
  const item = number === undefined ? undefined : (await readStanding(loop, number))?.item;
  const entrant = item && findEntrant(item.job, attemptIn(item.job, workspace));
  if (!item || !entrant || item.job.contest?.picked) return undefined;
  await loop.ledger.swap((ledger) => {
    const job = ledger.jobs[item.job.number];
    return {
      ledger: job?.contest?.unattended ? withJob(ledger, withContest(job, { unattended: false })) : ledger,
    };
  });
  return { item, entrant };
}

/** Checks, commits and scans what a person left in an attempt's workspace. It is then reviewed like any attempt. */
export async function reviseAttempt(
  loop: LocalLoop,
  worker: LocalWorker,
  { item, entrant }: Joined,
  { title, ...controls }: HandBackOptions,
): Promise<Revision> {
  const { config, github } = loop;
  const place = { issue: item.job.number, attempt: entrant.id };
  const start = handBackTask(item, builderOf(item, entrant, contested(item) ?? { role: "implement" }));
  const { login } = item.board.snapshot;
  const summary = `Changes by ${login}, who took attempt ${entrant.id} over.`;
  const result = await runByHand(loop, worker, start.task, { summary, title }, controls);
  const vetted = await shelveAttempt(loop, start.terms, await worker.vet(result, start.terms));
  const { outcome } = vetted.result;
  if (outcome.kind !== "built")
    return {
      ...place,
      state: "unrevised",
      detail: "detail" in outcome ? outcome.detail : "It was interrupted.",
    };

  const { recorded } = await loop.ledger.swap((ledger) => {
    const job = ledger.jobs[place.issue];
    const own = job && findEntrant(job, entrant.id);
    if (!job || !own || job.contest?.picked) return { ledger, recorded: false };
    const now = github.now();
    const running = job.claims.filter(({ attempt }) => attempt === own.id);
    const cleared = withEntrant({ ...lapse(job, running, now), stop: undefined }, own.id, UNTRIED);
    const terms = { ...start.terms, covers: own.built?.covers ?? start.terms.covers };
    const owner = { ...loop.owner, agent: `${own.agent ?? loop.owner.agent}, with changes by ${login}` };
    const claimed = addClaim(withJob(ledger, cleared), { ...start, terms }, result.task, owner, {
      now,
      config,
    });
    return { ledger: settle(claimed, vetted, now, config), recorded: true };
  });
  return recorded
    ? { ...place, state: "revised", commit: outcome.work.commit }
    : { ...place, state: "unrevised", detail: "The attempts have ended meanwhile." };
}
