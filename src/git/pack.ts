import type { Git } from "./git.ts";

/** For a clone that nobody else looks after, while no agent reads it. A failure costs only disk space. */
export async function packClone(git: Git): Promise<void> {
  await git.attempt(["gc", "--auto", "--quiet"], {
    settings: [
      // Git's own default, which every other command of ours turns off.
      ["gc.auto", "6700"],
      ["gc.autoDetach", "false"],
      ["gc.worktreePruneExpire", "never"],
    ],
  });
}
