import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Sha } from "../core/model/basics.ts";
import { listFolder, removeTree, stampedName, stampOf } from "./files.ts";
import type { Git } from "./git.ts";
import { saveWork } from "./saves.ts";
import { readCommits } from "./snapshots/take.ts";
import { checkOutSubmodules } from "./submodules.ts";
import { resetFiles } from "./working-files.ts";
import {
  discardWorktree,
  findWorktree,
  hasOwnRepository,
  isWhole,
  placeOf,
  readNotes,
  registerWorktree,
  updateNotes,
  type Worktree,
  writePointer,
} from "./worktree.ts";

const THROWAWAY = "throwaway-";

/**
 * Returns the named worktree as it stands, or makes it, detached at `commit`. One that is half-made,
 * hand-deleted or no longer registered is made anew, after whatever is left of it has been saved.
 */
export async function openWorktree(git: Git, name: string, commit: Sha): Promise<Worktree> {
  const found = await findWorktree(git, name);
  const worktree = found && isWhole(found) ? await reopen(found) : await create(git, name, commit, found);
  await mkdir(worktree.scratch, { recursive: true });
  return worktree;
}

/** A worktree that lasts for one piece of reading or checking, and is never saved. */
export async function withThrowaway<T>(
  git: Git,
  commit: Sha,
  use: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  const worktree = await create(git, THROWAWAY + stampedName(Date.now()), commit);
  try {
    await mkdir(worktree.scratch, { recursive: true });
    return await use(worktree);
  } finally {
    await discardWorktree(git, worktree);
  }
}

export function isThrowaway(name: string): boolean {
  return name.startsWith(THROWAWAY) && stampOf(name) > 0;
}

async function reopen(worktree: Worktree): Promise<Worktree> {
  // Left by a git that was killed. The claim on the task keeps other loops out of this worktree.
  await Promise.all(
    ["index.lock", "HEAD.lock"].map((lock) => rm(join(worktree.adminDir, lock), { force: true })),
  );
  await writePointer(worktree);
  if (!(await readNotes(worktree))) await updateNotes(worktree, { touched: true });
  return worktree;
}

async function create(git: Git, name: string, commit: Sha, broken?: Worktree): Promise<Worktree> {
  const { path, scratch } = placeOf(git, name);
  if (await hasOwnRepository(path)) {
    throw new LoopError("workspace-taken", `${path} is a repository of its own.`, {
      hint: "Move it somewhere else.",
    });
  }
  if (broken) {
    const commits = await readCommits(git, broken);
    if (commits) await saveWork(git, broken, commits, "repair");
    await removeTree(broken.adminDir);
  }
  await removeTree(scratch);
  const hasFiles = (await listFolder(path)).some((entry) => entry !== ".git");
  const worktree = await registerWorktree(git, name, commit);
  await updateNotes(worktree, { start: commit, touched: hasFiles });
  if (hasFiles) {
    await git.within(worktree).run(["read-tree", commit]);
    await saveWork(git, worktree, undefined, "repair");
    await resetFiles(git, worktree, commit);
  } else {
    await git.within(worktree).run(["read-tree", "--reset", "-u", commit]);
    await checkOutSubmodules(git, worktree);
  }
  return worktree;
}
