import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LoopError } from "../../core/errors.ts";
import { SECOND } from "../../core/time.ts";
import { excludes, type Occupant, renderOccupant } from "../../core/workspaces/occupant.ts";
import { listFolder, parseState, readText, stampedName, writeAtomically } from "../../git/files.ts";
import type { Git } from "../../git/git.ts";
import { placeOf } from "../../git/worktree.ts";
import { isRunning, thisOwner } from "../owner.ts";

/** One file says that one process uses one workspace. It counts only while that process lives. */
type Seat = Occupant & { workspace: string; process: string; file: string };

const POLL = SECOND / 5;
/** For a command to finish, or for an agent to stop and save its work. */
const PATIENCE = 90 * SECOND;

/** The caller's own seats, by the workspace's path. */
const entered = new AsyncLocalStorage<Map<string, string>>();

const folderOf = ({ stateDir }: Git) => join(stateDir, "in-use");
const noticeOf = (file: string) => `${file}.leave`;

/**
 * Uses a workspace, which need not exist yet, to the exclusion of others. It waits for a command, and is refused by
 * an agent or a person. `asked` aborts when `evict` wants the workspace. A call within `use` goes straight through.
 */
export async function occupy<T>(
  git: Git,
  name: string,
  by: Occupant["by"],
  use: (asked: AbortSignal) => Promise<T>,
): Promise<T> {
  const asked = new AbortController();
  const outer = entered.getStore() ?? new Map<string, string>();
  const { path } = placeOf(git, name);
  if (outer.has(path)) return use(asked.signal);

  const file = await takeSeat(git, name, by);
  const watch = setInterval(() => existsSync(noticeOf(file)) && asked.abort(), POLL);
  try {
    return await entered.run(new Map(outer).set(path, file), () => use(asked.signal));
  } finally {
    clearInterval(watch);
    await leave(file);
  }
}

/** Gives up the caller's seats before its `use` has ended. It must touch those workspaces no more. */
export async function vacate(): Promise<void> {
  await Promise.all([...(entered.getStore()?.values() ?? [])].map(leave));
}

/** Everyone but the caller. */
export async function listOccupants(git: Git, name: string): Promise<Occupant[]> {
  if (entered.getStore()?.has(placeOf(git, name).path)) return [];
  return (await listSeats(git, name)).map(({ by, since }) => ({ by, since }));
}

/** Asks the workspace's agents to stop, and waits until they have saved their work. */
export async function evict(git: Git, name: string): Promise<void> {
  for (const giveUpAt = performance.now() + PATIENCE; ; await sleep(POLL)) {
    const agents = (await listSeats(git, name)).filter(({ by }) => by === "agent");
    if (!agents[0]) return;
    if (performance.now() > giveUpAt) throw workspaceBusy(name, agents[0]);
    await Promise.all(agents.map(({ file }) => writeFile(noticeOf(file), "")));
  }
}

export function workspaceBusy(name: string, occupant: Occupant): LoopError {
  return new LoopError("workspace-busy", `${name} is in use: ${renderOccupant(occupant)}.`, {
    hint:
      occupant.by === "agent"
        ? `Wait for it, or run \`repo-ai workspace stop ${name}\`.`
        : "Try again when that has ended.",
  });
}

/** Each sits down before looking for others, so two that come at once cannot both miss each other. */
async function takeSeat(git: Git, workspace: string, by: Occupant["by"]): Promise<string> {
  const { process } = thisOwner(git.checkout.gitDir, by);
  const file = join(folderOf(git), `${stampedName(Date.now())}.json`);
  const giveUpAt = performance.now() + PATIENCE;
  for (let tries = 1; ; tries++) {
    await writeAtomically(file, JSON.stringify({ workspace, by, since: Date.now(), process }));
    const rival = (await listSeats(git, workspace)).find(
      (seat) => seat.file !== file && excludes(seat.by, by),
    );
    if (!rival) return file;
    await leave(file);
    // At first the rival may be one that came at the same moment, and has backed off too.
    if (rival.by === "command" ? performance.now() > giveUpAt : tries > 2)
      throw workspaceBusy(workspace, rival);
    await sleep(Math.random() * POLL);
  }
}

async function listSeats(git: Git, workspace: string): Promise<Seat[]> {
  const seats: Seat[] = [];
  for (const name of (await listFolder(folderOf(git))).filter((one) => one.endsWith(".json")).sort()) {
    const file = join(folderOf(git), name);
    const seat = parseState<Seat>(await readText(file));
    if (seat?.workspace !== workspace) continue;
    if (isRunning(seat.process)) seats.push({ ...seat, file });
    else await leave(file);
  }
  return seats;
}

async function leave(file: string): Promise<void> {
  await Promise.all([file, noticeOf(file)].map((path) => rm(path, { force: true })));
}
