import { LoopError, messageOf } from "../core/errors.ts";
import { renewClaims } from "../core/ledger/claims.ts";
import { enact, startsWithin, type Terms } from "../core/ledger/enact.ts";
import { rememberHandOvers } from "../core/ledger/hand-overs.ts";
import type { Plan } from "../core/model/plan.ts";
import type { Snapshot } from "../core/model/snapshot.ts";
import type { Task } from "../core/model/task.ts";
import type { Write } from "../core/model/write.ts";
import { MINUTE } from "../core/time.ts";
import { executeWrites, type Performed } from "./execute-writes.ts";
import type { Loop } from "./loop.ts";
import { sharePace } from "./share-pace.ts";

/** A process that was paused for longer than this must look again before it acts. */
const OLDEST_SNAPSHOT = MINUTE;

export interface ApplyOptions extends Pick<Terms, "only" | "takes" | "isResting"> {
  /** How many tasks to claim. */
  claim: number;
  /** The claims are for other processes to run, so they outlive this one. */
  forOthers?: boolean;
  /** Tasks that this process is running. */
  running?: Task[];
  /** Called as soon as the claims are in, before any write. */
  onClaimed?: (tasks: Task[]) => void;
}

export interface Removal {
  workspace: string;
  /** Why it is still there. */
  kept?: string;
}

export interface Applied {
  planned: Plan;
  /** The plan once the ledger had taken the tick's changes. */
  standing: Plan;
  tasks: Task[];
  writes: Performed[];
  owed: Write[];
  removals: Removal[];
}

/** Performs a tick: the ledger first, then GitHub, then this machine's workspaces. */
export async function apply(
  loop: Loop,
  observed: { snapshot: Snapshot; answer: Plan },
  options: ApplyOptions,
): Promise<Applied> {
  const { github, owner, config } = loop;
  const { claim, forOthers, running = [], only, takes } = options;
  const starts = startsWithin(observed.answer, options).slice(0, claim);
  const snapshot = await confirmWriters(loop, observed.snapshot, starts);
  const claimIds = Array.from({ length: Math.min(claim, config.maxTasksPerTick) }, loop.newId);
  const claimant = forOthers ? { ...owner, process: undefined } : owner;

  const { planned, standing, tasks, writes, owed } = await loop.ledger.swap((current) => {
    const now = github.now();
    if (now - snapshot.now > OLDEST_SNAPSHOT) throw staleSnapshot();
    const ledger = renewClaims(
      current,
      running.map(({ id }) => id),
      { now, config },
    );
    const isTooFast = github.isPaced ? sharePace(ledger, now) : () => false;
    const isResting = (write: Write) => options.isResting?.(write) || isTooFast(write);
    return enact({ ...snapshot, ledger }, { now, writer: owner, claimant, claimIds, only, takes, isResting });
  });
  const recorded = loop.ledger.last();
  options.onClaimed?.(tasks);

  const performed = await executeWrites(loop, writes);
  // This rides on the release of the lease, under which the hand-overs were just shown.
  if (owed.length === 0) loop.ledger.defer((current) => rememberHandOvers(current, recorded, standing.items));
  const busy = new Set([...running, ...tasks].map(({ workspace }) => workspace));
  const cleanups = standing.cleanups.filter(
    ({ workspace, number = 0 }) => !busy.has(workspace) && (only?.has(number) ?? true),
  );
  return {
    planned,
    standing,
    tasks,
    writes: performed,
    owed,
    removals: await removeWorkspaces(loop, cleanups),
  };
}

/** Access is cached for a while. Before anyone's words reach an agent, it is looked up again. */
async function confirmWriters(
  { github }: Loop,
  snapshot: Snapshot,
  starts: Plan["starts"],
): Promise<Snapshot> {
  const needsReading = (login: string) => {
    const known = Object.hasOwn(snapshot.writers, login);
    return !known || (snapshot.writers[login] && login !== snapshot.login);
  };
  const logins = [...new Set(starts.flatMap(({ speakers }) => speakers))].filter(needsReading);
  if (logins.length === 0) return snapshot;
  const others = Object.entries(snapshot.writers).filter(([login]) => !logins.includes(login));
  return {
    ...snapshot,
    writers: { ...Object.fromEntries(others), ...(await github.readWriters(logins, { fresh: true })) },
  };
}

export async function removeWorkspaces({ repo }: Loop, cleanups: Plan["cleanups"]): Promise<Removal[]> {
  const removals: Removal[] = [];
  for (const { workspace } of cleanups) {
    try {
      const removal = await repo.removeWorkspace(workspace);
      removals.push({ workspace, kept: removal.state === "kept" ? removal.detail : undefined });
    } catch (error) {
      removals.push({ workspace, kept: messageOf(error) });
    }
  }
  return removals;
}

function staleSnapshot(): LoopError {
  return new LoopError(
    "snapshot-stale",
    "The board was read more than a minute ago, so nothing was changed.",
    {
      hint: "Run it again.",
      temporary: true,
    },
  );
}
