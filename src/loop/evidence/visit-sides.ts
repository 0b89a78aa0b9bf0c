import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import { withThrowaway } from "../../git/open-worktree.ts";
import { resetFiles } from "../../git/working-files.ts";
import { updateNotes, type Worktree } from "../../git/worktree.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { installDependencies } from "../task/dependencies/install.ts";

/** A change, as the commit that it left the base at and its own. */
export interface Sides {
  before: Sha;
  after: Sha;
}

/**
 * Shows `visit` each side, installed, in a worktree of its own, so that nothing that an app writes becomes work.
 * It begins as the base, because only an install of the base may be trusted.
 */
export function visitSides(
  workshop: Workshop,
  { before, after }: Sides,
  controls: Controls,
  visit: (side: keyof Sides, worktree: Worktree) => Promise<void>,
): Promise<void> {
  return withThrowaway(workshop.git, before, async (worktree) => {
    const baseFailure = await installDependencies(workshop, worktree, controls);
    await updateNotes(worktree, { touched: true });
    if (!baseFailure) await visit("before", worktree);
    await resetFiles(workshop.git, worktree, after);
    const failure = await installDependencies(workshop, worktree, controls);
    if (failure) {
      throw new LoopError("install-failed", `The install failed with exit code ${failure.exitCode}.`, {
        hint: `Try \`${failure.command}\` in the workspace.`,
      });
    }
    await visit("after", worktree);
  });
}
