import type { Sha } from "../core/model/basics.ts";
import { LOOP_IDENTITY } from "./commit.ts";
import { findMergeBase } from "./fetch.ts";
import type { Git } from "./git.ts";
import { listCommits, readTreeOf } from "./objects.ts";

/** Whether all that `head` changed has reached `base`, by a merge, a squash or a rebase. */
export async function isMerged(git: Git, head: Sha, base: Sha): Promise<boolean> {
  const fork = await findMergeBase(git, base, head);
  if (!fork || fork === head) return fork === head;
  const [tree, forkTree, baseTree] = await Promise.all([head, fork, base].map((one) => readTreeOf(git, one)));
  // Commits that cancel each other out add nothing to any base, and were never merged.
  if (!tree || tree === forkTree) return false;

  const merge = await git.attempt(["merge-tree", "--write-tree", base, head]);
  if (merge.code === 0 && merge.stdout.trim() === baseTree) return true;

  // The base may since have changed the same lines, so look in its history for the same patches.
  const hasPatchesOf = async (tip: Sha) => !/^\+/m.test(await git.run(["cherry", base, tip, fork]));
  const squashed = await git.run(["commit-tree", "--no-gpg-sign", "-p", fork, "-m", "Squash", tree], {
    env: LOOP_IDENTITY,
  });
  if (await hasPatchesOf(squashed)) return true;
  // `cherry` skips merge commits, which can have changes of their own.
  const isLinear = (await listCommits(git, head, [base])).every(({ parents }) => parents.length === 1);
  return isLinear && hasPatchesOf(head);
}
