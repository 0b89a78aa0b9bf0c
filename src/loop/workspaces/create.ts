import { LoopError } from "../../core/errors.ts";
import type { Millis } from "../../core/model/basics.ts";
import type { Git } from "../../git/git.ts";
import { requireFreeName } from "../../git/snapshots/restore.ts";
import { switchToOwnBranch } from "../../git/workspaces.ts";
import { readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import { type AddedWorkspace, addWorkspace } from "../task/add-workspace.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { occupy } from "./occupy.ts";

/** Makes a workspace that has no issue. Without `expiresAt` it is permanent. */
export function createWorkspace(
  workshop: Workshop,
  name: string,
  { expiresAt, ...controls }: Controls & { expiresAt?: Millis },
): Promise<AddedWorkspace> {
  const { git } = workshop;
  return occupy(git, name, "command", async () => {
    await requireOwnName(git, name);
    return addWorkspace(workshop, name, {
      ...controls,
      async arrive(worktree) {
        await updateNotes(worktree, { expiresAt, permanent: expiresAt === undefined });
        await switchToOwnBranch(git, worktree);
      },
    });
  });
}

/** Whether it was not permanent before. */
export async function keepWorkspace(worktree: Worktree): Promise<boolean> {
  if ((await readNotes(worktree))?.permanent) return false;
  await updateNotes(worktree, { permanent: true, expiresAt: undefined });
  return true;
}

export async function requireOwnName(git: Git, name: string): Promise<void> {
  if (/^(\d+$|ai-\d+(-|$)|throwaway-)/.test(name)) {
    throw new LoopError(
      "bad-workspace-name",
      `${name} would be taken for one of the loop's own workspaces.`,
      {
        hint: "Choose another name.",
        usage: true,
      },
    );
  }
  await requireFreeName(git, name);
}
