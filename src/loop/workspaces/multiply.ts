import { messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import { openWorktree } from "../../git/open-worktree.ts";
import type { Save } from "../../git/snapshots/model.ts";
import { layOut, requireFreeName, resumeMerge } from "../../git/snapshots/restore.ts";
import { verifySnapshot } from "../../git/snapshots/verify.ts";
import { discardWorktree, type Worktree } from "../../git/worktree.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import type { CommandFailure } from "../task/command-failure.ts";
import { installDependencies } from "../task/dependencies/install.ts";

export type Offshoot = { name: string } & (
  | { state: "made"; worktree: Worktree; installFailure?: CommandFailure }
  | { state: "failed"; detail: string }
);

interface Order {
  save: Save;
  names: string[];
  /** The base branch's head. Each begins as that, because only an install of the base is trusted and shared. */
  baseHead: Sha;
}

/**
 * Makes a ready workspace of each name from one snapshot, side by side. Each has its commits, edits and merge, but
 * not its ignored files or its conversation, which are for no other agent. One that fails does not stop the rest.
 */
export async function multiplyWorkspace(
  workshop: Workshop,
  order: Order,
  controls: Controls,
): Promise<Offshoot[]> {
  await verifySnapshot(workshop.git, order.save);
  return Promise.all(
    [...new Set(order.names)].map((name) =>
      makeOffshoot(workshop, order, name, controls).catch(
        (error: unknown): Offshoot => ({ name, state: "failed", detail: messageOf(error) }),
      ),
    ),
  );
}

async function makeOffshoot(
  workshop: Workshop,
  { save, baseHead }: Order,
  name: string,
  controls: Controls,
): Promise<Offshoot> {
  const { git } = workshop;
  await requireFreeName(git, name);
  const worktree = await openWorktree(git, name, baseHead);
  try {
    const baseFailure = await installDependencies(workshop, worktree, controls);
    const { progress } = save.notes;
    const notes = { ...save.notes, progress: progress && { ...progress, promptHash: undefined } };
    await layOut(git, worktree, { ...save, notes });
    await resumeMerge(worktree, save);
    const installFailure = baseFailure ?? (await installDependencies(workshop, worktree, controls));
    return { name, state: "made", worktree, installFailure };
  } catch (error) {
    // It holds nothing that the snapshot lacks.
    await discardWorktree(git, worktree);
    throw error;
  }
}
