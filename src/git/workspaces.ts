import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { ItemNumber, Millis } from "../core/model/basics.ts";
import { HOUR } from "../core/time.ts";
import { ifPresent, listFolder, removeTree, stampOf } from "./files.ts";
import type { Git } from "./git.ts";
import { readBranchHead } from "./objects.ts";
import { isThrowaway } from "./open-worktree.ts";
import { dropRepeats, listSnapshots, pruneSaves, SAVES_KEPT_FOR } from "./saves.ts";
import { chooseSnapshot } from "./snapshots/choose.ts";
import type { Cause, Save } from "./snapshots/model.ts";
import { type Restoration, restoreSnapshot } from "./snapshots/restore.ts";
import { readCommits, takeSnapshot } from "./snapshots/take.ts";
import { verifySnapshot } from "./snapshots/verify.ts";
import { listInnerRepositories, listNested } from "./working-files.ts";
import {
  discardWorktree,
  findWorktree,
  isRebasing,
  isWhole,
  listRecords,
  listWorktrees,
  readBranch,
  readNotes,
  type Worktree,
} from "./worktree.ts";

export interface LocalWorkspace {
  name: string;
  path: string;
  createdAt: Millis;
  /** Only a workspace made for a person is on a branch. */
  branch?: string;
  permanent?: boolean;
  expiresAt?: Millis;
}

export type Removal = { state: "removed"; save?: Save } | { state: "kept"; detail: string };

export interface RemovedWorkspace {
  name: string;
  /** Its last one. */
  snapshot: Save;
  keptUntil: Millis;
}

/** Longer than any task may run. */
const LEFTOVER_AGE = 25 * HOUR;

/** Cheap enough for every tick. Worktrees that people keep in the same folder under names of their own are left out. */
export async function listWorkspaces(git: Git): Promise<LocalWorkspace[]> {
  const worktrees = (await listWorktrees(git)).filter(({ name }) => !isThrowaway(name));
  const described = await Promise.all(worktrees.map((worktree) => describe(git, worktree)));
  return described.flat().toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** The paths of the repository's other worktrees. */
export async function listForeignWorktrees(git: Git): Promise<string[]> {
  const names = new Set((await listWorkspaces(git)).map(({ name }) => name));
  const ours = (await listWorktrees(git)).filter(({ name }) => names.has(name) || isThrowaway(name));
  const others = (await listRecords(git)).filter(
    (one) => !ours.some(({ adminDir }) => adminDir === one.adminDir),
  );
  return others.map(({ path }) => path).toSorted();
}

/** Workspaces that are gone but can be restored, the latest first. */
export async function listRemoved(git: Git): Promise<RemovedWorkspace[]> {
  const seen = new Set((await listWorktrees(git)).map(({ name }) => name));
  return (await listSnapshots(git)).flatMap((snapshot) => {
    if (seen.has(snapshot.workspace)) return [];
    seen.add(snapshot.workspace);
    return { name: snapshot.workspace, snapshot, keptUntil: snapshot.savedAt + SAVES_KEPT_FOR };
  });
}

/** Takes a snapshot, then removes the worktree and its scratch. One that is already gone counts as removed. */
export async function removeWorkspace(
  git: Git,
  name: string,
  now: Millis = Date.now(),
  cause: Cause = "clean-up",
): Promise<Removal> {
  const worktree = await findWorktree(git, name);
  const removal: Removal = worktree ? await saveAndDiscard(git, worktree, cause) : { state: "removed" };
  await pruneLeftovers(git, now);
  return removal;
}

/** Brings back the newest snapshot of an issue or a workspace, or the one with that id. */
export async function restoreWorkspace(git: Git, target: ItemNumber | string): Promise<Restoration> {
  return restoreSnapshot(git, chooseSnapshot(await listSnapshots(git), String(target)));
}

/** Why a snapshot would not be enough to bring the workspace back, or why someone wants it left. */
export async function findObstacle(git: Git, worktree: Worktree): Promise<string | undefined> {
  const { path, adminDir } = worktree;
  if (existsSync(join(adminDir, "locked"))) return `${path} is locked. \`git worktree unlock\` releases it.`;
  if (isRebasing(worktree)) return `${path} is in the middle of a rebase. Finish or abort it.`;
  if (!existsSync(path)) return undefined;
  const nested = [...(await listNested(git, worktree)), ...(await listInnerRepositories(git, worktree))];
  if (nested.length === 0) return undefined;
  return `${path} holds a repository that cannot be saved (${nested.join(", ")}). Move or delete it.`;
}

/** Puts a person's new worktree on the branch of its name, made if need be. Failing that, removes it. */
export async function switchToOwnBranch(git: Git, worktree: Worktree): Promise<void> {
  const create = (await readBranchHead(git, worktree.name)) ? [] : ["--no-track", "--create"];
  const { code, stderr } = await git
    .within(worktree)
    .attempt(["switch", "--quiet", ...create, worktree.name]);
  if (code === 0) return;
  await saveAndDiscard(git, worktree, "clean-up");
  throw new LoopError("branch-taken", `Cannot work on the branch ${worktree.name}: ${stderr}`, {
    hint: "Choose another name.",
    usage: true,
  });
}

async function describe(git: Git, worktree: Worktree): Promise<LocalWorkspace[]> {
  const { name, path, adminDir } = worktree;
  const [notes, branch] = await Promise.all([readNotes(worktree), readBranch(git, worktree)]);
  if (!notes && !/^ai-\d+(-|$)/.test(name)) return [];
  const createdAt = notes?.createdAt ?? (await ifPresent(stat(join(adminDir, "gitdir"))))?.mtimeMs;
  const { permanent, expiresAt } = notes ?? {};
  return createdAt ? [{ name, path, createdAt: Math.floor(createdAt), branch, permanent, expiresAt }] : [];
}

async function saveAndDiscard(git: Git, worktree: Worktree, cause: Cause): Promise<Removal> {
  const detail = await findObstacle(git, worktree);
  if (detail) return { state: "kept", detail };
  const isThere = existsSync(worktree.path);
  // Without an index, no file would be known to be ignored, and none would be kept.
  if (isThere && !isWhole(worktree)) await git.within(worktree).run(["read-tree", "HEAD"]);
  const save =
    isThere || (await readCommits(git, worktree)) ? await takeSnapshot(git, worktree, cause) : undefined;
  if (save) {
    await verifySnapshot(git, save);
    await dropRepeats(git, save);
  }
  await discardWorktree(git, worktree);
  return { state: "removed", save };
}

/** Expired snapshots, and what killed processes left behind. */
export async function pruneLeftovers(git: Git, now: Millis): Promise<void> {
  const isOld = (name: string) => now - stampOf(name) > LEFTOVER_AGE;
  for (const worktree of await listWorktrees(git)) {
    if (isThrowaway(worktree.name) && isOld(worktree.name)) await discardWorktree(git, worktree);
  }
  const places = [
    { folder: git.checkout.worktreesDir, prefix: ".trash-" },
    { folder: join(git.stateDir, "tmp"), prefix: "" },
  ];
  for (const { folder, prefix } of places) {
    const old = (await listFolder(folder)).filter((name) => name.startsWith(prefix) && isOld(name));
    await Promise.all(old.map((name) => removeTree(join(folder, name))));
  }
  await pruneSaves(git, now);
}
