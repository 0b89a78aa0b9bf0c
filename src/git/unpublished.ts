import type { Sha } from "../core/model/basics.ts";
import type { Unpublished } from "../core/workspaces/state.ts";
import type { Git } from "./git.ts";
import { splitFields } from "./process.ts";
import { listSubmoduleWork, readContents } from "./working-files.ts";
import { readNotes, type Worktree } from "./worktree.ts";

/** Asks no remote. The loop's pushes move no remote-tracking ref, so `pushed` names them. */
export async function readUnpublished(
  git: Git,
  worktree: Worktree,
  pushed: Sha[] = [],
): Promise<Unpublished> {
  const [{ head, uncommitted }, notes] = await Promise.all([
    readUncommitted(git, worktree),
    readNotes(worktree),
  ]);
  const known = ["--remotes", "--glob=refs/ai-loop/bases", ...pushed, ...(notes?.start ? [notes.start] : [])];
  const count = await git.run(["rev-list", "--count", "--ignore-missing", head, "--not", ...known]);
  return { uncommitted, unpushed: Number(count) };
}

/** The paths in which the files, the index or a submodule differ from HEAD. */
export async function readUncommitted(
  git: Git,
  worktree: Worktree,
): Promise<{ head: Sha; uncommitted: string[] }> {
  const [{ head, tree, nested }, staged, inSubmodules] = await Promise.all([
    readContents(git, worktree),
    git
      .within(worktree)
      .run(["diff-index", "--cached", "-z", "--name-only", "--ignore-submodules=none", "HEAD", "--"]),
    listSubmoduleWork(git, worktree),
  ]);
  const changed = await git.run(["diff-tree", "-r", "-z", "--name-only", head, tree]);
  const paths = [...splitFields(changed), ...splitFields(staged), ...nested, ...inSubmodules];
  return { head, uncommitted: [...new Set(paths)] };
}
