import { existsSync } from "node:fs";
import { renderUnpublished } from "../../core/workspaces/state.ts";
import type { Git } from "../../git/git.ts";
import { readUnpublished } from "../../git/unpublished.ts";
import type { Removal } from "../../git/workspaces.ts";
import { findWorktree, readNotes } from "../../git/worktree.ts";
import { removeUnlessBusy } from "./remove.ts";

/** Carries out a tick's clean-up. The notes are read again, since `keep` may have come after the tick. */
export async function cleanUpWorkspace(git: Git, name: string): Promise<Removal> {
  const worktree = await findWorktree(git, name);
  const notes = worktree && (await readNotes(worktree));
  if (notes?.permanent) return { state: "kept", detail: `${name} is permanent.` };
  if (!worktree || notes?.expiresAt === undefined) return removeUnlessBusy(git, name, "clean-up");
  const work = existsSync(worktree.path) && renderUnpublished(await readUnpublished(git, worktree));
  if (work) return { state: "kept", detail: `${name} has expired, but holds ${work}.` };
  return removeUnlessBusy(git, name, "expiry");
}
