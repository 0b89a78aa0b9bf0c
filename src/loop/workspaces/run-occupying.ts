import { LoopError } from "../../core/errors.ts";
import type { Outcome, Result, Task } from "../../core/model/task.ts";
import { isBuilder } from "../../core/roles.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { findWorktree, updateNotes } from "../../git/worktree.ts";
import { provide } from "../attempts/provide.ts";
import type { Bench, Controls } from "../task/bench.ts";
import { runTask } from "../task/run-task.ts";
import { occupy } from "./occupy.ts";

/** Runs a task with its workspace marked as in use. A person who is in there is no fault of the issue's. */
export async function runOccupying(
  bench: Bench,
  task: Task,
  { signal, onActivity }: Controls,
): Promise<Result> {
  const unrun = (outcome: Outcome): Result => ({
    version: 1,
    task: task.id,
    number: task.issue.number,
    usage: NO_USAGE,
    outcome,
  });
  try {
    return await occupy(bench.git, task.workspace, "agent", async (asked) => {
      const controls = { signal: AbortSignal.any([signal, asked]), onActivity };
      const ending = await provide(bench, task, controls);
      if (ending) return unrun(ending);
      const result = await runTask(bench, task, controls);
      const worktree = isBuilder(task.role) && (await findWorktree(bench.git, task.workspace));
      // A result has been paid for, and is worth more than this note.
      if (worktree) await updateNotes(worktree, { usedAt: Date.now(), stoppedAt: undefined }).catch(() => {});
      return result;
    });
  } catch (error) {
    if (!(error instanceof LoopError) || error.code !== "workspace-busy") throw error;
    return unrun({ kind: "postponed", detail: error.message });
  }
}
