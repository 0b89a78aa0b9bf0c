import { existsSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { messageOf } from "../../core/errors.ts";
import { numberIn, workspaceOf } from "../../core/job.ts";
import type { ItemNumber, Millis } from "../../core/model/basics.ts";
import type { Ledger } from "../../core/model/ledger.ts";
import { directionsFor } from "../../core/steering/state.ts";
import {
  type AgentState,
  agentStateOf,
  isNewlyUnused,
  type Unpublished,
} from "../../core/workspaces/state.ts";
import { ifPresent } from "../../git/files.ts";
import type { Git } from "../../git/git.ts";
import { readUnpublished } from "../../git/unpublished.ts";
import { listRemoved, listWorkspaces } from "../../git/workspaces.ts";
import { findWorktree, readBranch, readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import { lastKnownLedger } from "./find.ts";
import { listOccupants } from "./occupy.ts";
import { listResidents, type Resident } from "./processes.ts";

/** One workspace as it is now. Reading it needs neither a token nor a network. */
export interface Survey extends Unpublished {
  name: string;
  path: string;
  issue?: ItemNumber;
  pull?: ItemNumber;
  branch?: string;
  agent: AgentState;
  usedAt: Millis;
  permanent: boolean;
  expiresAt?: Millis;
  /** With its home folder and caches. */
  bytes: number;
  ports: { port: number; pid: number; command: string; sandboxed: boolean }[];
  processes: Pick<Resident, "pid" | "command">[];
  /** Why its files could not be read. */
  problem?: string;
}

/** A removed workspace that can still be restored. */
export interface Removed {
  name: string;
  snapshot: string;
  removedAt: Millis;
  keptUntil: Millis;
}

const FILES_DATED = 1000;

export async function surveyWorkspaces(git: Git): Promise<Survey[]> {
  const ledger = await lastKnownLedger(git);
  const surveys: Survey[] = [];
  for (const { name } of await listWorkspaces(git)) {
    const worktree = await findWorktree(git, name);
    if (worktree) surveys.push(await surveyWorkspace(git, worktree, ledger));
  }
  return surveys;
}

export async function surveyWorkspace(git: Git, worktree: Worktree, ledger: Ledger): Promise<Survey> {
  const { name, path } = worktree;
  const job = Object.values(ledger.jobs).find((one) => workspaceOf(one) === name);
  // First, or the git commands below would be found running in it.
  const residents = await listResidents(path);
  const [notes, branch, occupants, bytes, work] = await Promise.all([
    readNotes(worktree),
    readBranch(git, worktree),
    listOccupants(git, name),
    measure(worktree),
    readWork(git, worktree, job?.change ? [job.change.head] : []),
  ]);
  const occupant = occupants.find(({ by }) => by !== "command");
  const usedAt = Math.max(
    notes?.createdAt ?? 0,
    notes?.usedAt ?? 0,
    await lastEdit(worktree, work.uncommitted),
  );
  const hold = job && directionsFor(ledger, job.number).hold?.reason;
  const stopped = !job && notes?.stoppedAt !== undefined;
  return {
    name,
    path,
    issue: numberIn(name),
    pull: job?.pull,
    branch,
    agent: agentStateOf({ occupant, job, hold, stopped, usedAt, question: notes?.question }),
    usedAt: occupant || residents.length > 0 ? Date.now() : usedAt,
    permanent: notes?.permanent ?? false,
    expiresAt: notes?.expiresAt,
    ...work,
    bytes,
    ports: residents.flatMap(({ ports, ...resident }) => ports.map((port) => ({ port, ...resident }))),
    processes: residents.map(({ pid, command }) => ({ pid, command })),
  };
}

export async function surveyRemoved(git: Git): Promise<Removed[]> {
  return (await listRemoved(git)).map(({ name, snapshot, keptUntil }) => ({
    name,
    snapshot: snapshot.id,
    removedAt: snapshot.savedAt,
    keptUntil,
  }));
}

/** Names those that have gone unused for a day, each once. */
export async function pointOutUnused(git: Git, surveys: Survey[], now = Date.now()): Promise<string[]> {
  const names: string[] = [];
  for (const { name, usedAt } of surveys) {
    const worktree = await findWorktree(git, name);
    if (!worktree || !isNewlyUnused(usedAt, (await readNotes(worktree))?.pointedOutAt, now)) continue;
    await updateNotes(worktree, { pointedOutAt: now });
    names.push(name);
  }
  return names;
}

/** One broken workspace must not hide the others. */
async function readWork(
  git: Git,
  worktree: Worktree,
  pushed: string[],
): Promise<Unpublished & Pick<Survey, "problem">> {
  const unknown = (problem: string) => ({ uncommitted: [], unpushed: 0, problem });
  if (!existsSync(worktree.path)) return unknown("its folder is gone");
  return readUnpublished(git, worktree, pushed).catch((error: unknown) => unknown(messageOf(error)));
}

/** People also work in a workspace without telling the loop. */
async function lastEdit({ path, adminDir }: Worktree, uncommitted: string[]): Promise<Millis> {
  const files = [
    join(adminDir, "logs", "HEAD"),
    ...uncommitted.slice(0, FILES_DATED).map((file) => join(path, file)),
  ];
  const stats = await Promise.all(files.map((file) => ifPresent(lstat(file))));
  return Math.floor(Math.max(...stats.map((stat) => stat?.mtimeMs ?? 0)));
}

/** `du` fails when a file vanishes under it, and still prints its totals. */
async function measure({ path, scratch }: Worktree): Promise<number> {
  const { stdout = "" } = await execa("du", ["-sk", path, scratch], { reject: false });
  return (stdout.match(/^\d+/gm) ?? []).reduce((total, kilobytes) => total + 1024 * Number(kilobytes), 0);
}
