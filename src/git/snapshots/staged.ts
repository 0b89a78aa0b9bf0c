import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Git } from "../git.ts";
import { splitFields } from "../process.ts";
import { withTemporaryFolder } from "../temporary-folder.ts";
import type { Worktree } from "../worktree.ts";
import type { PrivatePart } from "./private-part.ts";

/** Undefined when nothing is staged. The index stays as it is. */
export async function readStaged(git: Git, worktree: Worktree): Promise<PrivatePart["staged"]> {
  const { run, attempt } = git.within(worktree);
  const differs = await attempt([
    "diff-index",
    "--cached",
    "--quiet",
    "--ignore-submodules=none",
    "HEAD",
    "--",
  ]);
  if (differs.code === 0) return undefined;
  const unmerged = await run(["ls-files", "-z", "--unmerged"]);
  return withTemporaryFolder(git, async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await cp(join(worktree.adminDir, "index"), env.GIT_INDEX_FILE);
    // A tree cannot hold a conflict. Mode 0 removes a path.
    const input = splitFields(unmerged).map((entry) => `${entry.replace(/^\d+/, "0")}\0`);
    if (unmerged) await run(["update-index", "-z", "--index-info"], { env, input: input.join("") });
    return { tree: await run(["write-tree"], { env }), unmerged };
  });
}

export async function restoreStaged(
  git: Git,
  worktree: Worktree,
  { tree, unmerged }: NonNullable<PrivatePart["staged"]>,
): Promise<void> {
  const { run } = git.within(worktree);
  await run(["read-tree", "--reset", tree]);
  if (unmerged) await run(["update-index", "-z", "--index-info"], { input: unmerged });
}
