import { join } from "node:path";
import type { Sha } from "../core/model/basics.ts";
import { writeCommit } from "./commit.ts";
import { findMergeBase } from "./fetch.ts";
import type { Git } from "./git.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";

/** A merge of two commits that changed different files, made without a worktree. Nothing, if both changed one. */
export async function joinCommits(
  git: Git,
  ours: Sha,
  theirs: Sha,
  message: string,
): Promise<Sha | undefined> {
  const base = await findMergeBase(git, ours, theirs);
  if (!base) return undefined;
  return withTemporaryFolder(git, async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git.run(["read-tree", "-i", "-m", "--aggressive", base, ours, theirs], { env });
    const { code, stdout } = await git.attempt(["write-tree"], { env });
    return code === 0
      ? writeCommit(git, { tree: stdout.trim(), parents: [ours, theirs], message })
      : undefined;
  });
}
