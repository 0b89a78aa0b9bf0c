import { existsSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { ItemNumber, Millis, Sha } from "../core/model/basics.ts";
import { HOUR } from "../core/time.ts";
import { ifPresent, listFolder, removeTree, stampOf } from "./files.ts";
import type { Git } from "./git.ts";
import { isThrowaway, openWorktree, saveCommits } from "./open-worktree.ts";
import { listSaves, pruneSaves, readSaveNotes, type Save, saveWork } from "./saves.ts";
import { listInnerRepositories, moveHead, readContents, resetFiles } from "./working-files.ts";
import {
  discardWorktree,
  findWorktree,
  listWorktrees,
  readBranch,
  readNotes,
  updateNotes,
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

export interface Restoration {
  name: string;
  path: string;
  restored: Save;
  /** What was in the workspace before. */
  displaced?: Save;
}

/** Longer than any task may run. */
const LEFTOVER_AGE = 25 * HOUR;

/** Cheap enough for every tick. Worktrees that people keep in the same folder under names of their own are left out. */
export async function listWorkspaces(git: Git): Promise<LocalWorkspace[]> {
  const worktrees = (await listWorktrees(git)).filter(({ name }) => !isThrowaway(name));
  const described = await Promise.all(worktrees.map((worktree) => describe(git, worktree)));
  return described.flat().toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** Saves the work, then removes the worktree and its scratch. One that is already gone counts as removed. */
export async function removeWorkspace(git: Git, name: string, now: Millis = Date.now()): Promise<Removal> {
  const worktree = await findWorktree(git, name);
  const removal: Removal = worktree ? await saveAndDiscard(git, worktree) : { state: "removed" };
  await pruneLeftovers(git, now);
  return removal;
}

/** Brings back the newest save of an issue or a workspace, or the save with that id. */
export async function restoreWorkspace(git: Git, target: ItemNumber | string): Promise<Restoration> {
  const restored = (await listSaves(git)).find((save) => isSaveOf(save, String(target)));
  const [head, merging] = restored?.parents ?? [];
  if (!restored || !head) {
    throw new LoopError("no-save", `Nothing is saved for ${target} in this checkout.`, {
      hint: "Saves stay for 30 days on the machine that did the work: `git for-each-ref refs/ai-loop/saves`.",
    });
  }
  const worktree = await openWorktree(git, restored.workspace, head);
  await updateNotes(worktree, { createdAt: Date.now(), touched: true });
  const displaced = await saveWork(git, worktree);
  const { start, progress, branch } = await readSaveNotes(git, restored);
  await resetFiles(git, worktree, restored.commit);
  await moveHead(git, worktree, head);
  if (merging) await writeFile(join(worktree.adminDir, "MERGE_HEAD"), `${merging}\n`);
  await updateNotes(worktree, { start, progress });
  if (branch && (await readBranchHead(git, branch)) === head) {
    // It stays detached if the branch is now checked out elsewhere.
    await git.within(worktree).attempt(["switch", "--quiet", branch]);
  }
  return { name: worktree.name, path: worktree.path, restored, displaced };
}

/** Puts a person's new worktree on the branch of its name, made if need be. Failing that, removes it. */
export async function switchToOwnBranch(git: Git, worktree: Worktree): Promise<void> {
  const create = (await readBranchHead(git, worktree.name)) ? [] : ["--no-track", "--create"];
  const { code, stderr } = await git
    .within(worktree)
    .attempt(["switch", "--quiet", ...create, worktree.name]);
  if (code === 0) return;
  await saveAndDiscard(git, worktree);
  throw new LoopError("branch-taken", `Cannot work on the branch ${worktree.name}: ${stderr}`, {
    hint: "Choose another name.",
    usage: true,
  });
}

async function readBranchHead(git: Git, branch: string): Promise<Sha | undefined> {
  return (await git.attempt(["rev-parse", "--verify", `refs/heads/${branch}`])).stdout.trim() || undefined;
}

async function describe(git: Git, worktree: Worktree): Promise<LocalWorkspace[]> {
  const { name, path, adminDir } = worktree;
  const [notes, branch] = await Promise.all([readNotes(worktree), readBranch(git, worktree)]);
  if (!notes && !/^ai-\d+(-|$)/.test(name)) return [];
  const createdAt = notes?.createdAt ?? (await ifPresent(stat(join(adminDir, "gitdir"))))?.mtimeMs;
  const { permanent, expiresAt } = notes ?? {};
  return createdAt ? [{ name, path, createdAt: Math.floor(createdAt), branch, permanent, expiresAt }] : [];
}

function isSaveOf({ id, workspace }: Save, target: string): boolean {
  const issue = /^#?(\d+)$/.exec(target)?.[1];
  return id === target || workspace === target || (!!issue && `${workspace}-`.startsWith(`ai-${issue}-`));
}

async function saveAndDiscard(git: Git, worktree: Worktree): Promise<Removal> {
  const { path, adminDir } = worktree;
  if (existsSync(join(adminDir, "locked"))) {
    return { state: "kept", detail: `${path} is locked. \`git worktree unlock\` releases it.` };
  }
  const contents = existsSync(path) ? await readContents(git, worktree) : undefined;
  const save = contents ? await saveWork(git, worktree, contents) : await saveCommits(git, worktree);
  const nested = contents ? [...contents.nested, ...(await listInnerRepositories(git, worktree))] : [];
  if (nested.length > 0) {
    const detail = `${path} holds a repository that cannot be saved (${nested.join(", ")}). Move or delete it.`;
    return { state: "kept", detail };
  }
  await discardWorktree(git, worktree);
  return { state: "removed", save };
}

/** Expired saves, and what killed processes left behind. */
async function pruneLeftovers(git: Git, now: Millis): Promise<void> {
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
