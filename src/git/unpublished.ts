import type { Sha } from "../core/model/basics.ts";
import type { Unpublished } from "../core/workspaces/state.ts";
import type { Git } from "./git.ts";
import { splitFields } from "./process.ts";
import { readContents } from "./working-files.ts";
import { readNotes, type Worktree } from "./worktree.ts";

/** Asks no remote. The loop's pushes move no remote-tracking ref, so `pushed` names them. */
export async function readUnpublished(
  git: Git,
  worktree: Worktree,
  pushed: Sha[] = [],
): Promise<Unpublished> {
  const [{ head, tree, nested }, notes] = await Promise.all([
    readContents(git, worktree),
    readNotes(worktree),
  ]);
  const known = ["--remotes", "--glob=refs/ai-loop/bases", ...pushed, ...(notes?.start ? [notes.start] : [])];
  const [changed, count] = await Promise.all([
    git.run(["diff-tree", "-r", "-z", "--name-only", head, tree]),
    git.run(["rev-list", "--count", "--ignore-missing", head, "--not", ...known]),
  ]);
  return { uncommitted: [...splitFields(changed), ...nested], unpushed: Number(count) };
}
