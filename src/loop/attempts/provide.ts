import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Outcome, Task } from "../../core/model/task.ts";
import { adoptSave } from "../../git/carried-saves.ts";
import { fetchBase, fetchCommits } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { hasCommit } from "../../git/objects.ts";
import { listSnapshots } from "../../git/saves.ts";
import { chooseSnapshot } from "../../git/snapshots/choose.ts";
import { removeWorkspace } from "../../git/workspaces.ts";
import { findWorktree, readNotes } from "../../git/worktree.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { multiplyWorkspace } from "../workspaces/multiply.ts";

/** Brings what an attempt's task needs to this machine: its seed, or the picked commit. Says how it ends if it cannot. */
export async function provide(
  workshop: Workshop,
  task: Task,
  controls: Controls,
): Promise<Outcome | undefined> {
  const { seed, approvedWork, budget } = task;
  // Only publishing gets no money, and so has no agent to do the work again.
  const needed = seed ?? (budget.usd === 0 ? approvedWork?.commit : undefined);
  if (!needed) return undefined;
  try {
    const gallery = approvedWork?.evidence?.gallery;
    if (gallery) await obtain(workshop.git, gallery.commit);
    if (await obtain(workshop.git, needed))
      return seed ? await plant(workshop, task, seed, controls) : undefined;
    return { kind: "stopped", reason: "unpublishable", detail: `origin no longer has ${needed}.` };
  } catch (error) {
    if (controls.signal.aborted) return { kind: "released" };
    if (error instanceof LoopError && error.details.temporary)
      return { kind: "postponed", detail: error.message };
    throw error;
  }
}

async function obtain(git: Git, commit: Sha): Promise<boolean> {
  return (await hasCommit(git, commit)) || (await fetchCommits(git, [commit])) !== undefined;
}

/** A workspace has its progress noted last, so one without is what a kill left half made. */
async function plant(
  workshop: Workshop,
  task: Task,
  seed: Sha,
  controls: Controls,
): Promise<Outcome | undefined> {
  const { git } = workshop;
  const { workspace, role, head } = task;
  const found = await findWorktree(git, workspace);
  if (found && (await readNotes(found))?.progress) return undefined;
  const removal = await removeWorkspace(git, workspace);
  if (removal.state === "kept") return { kind: "failed", detail: removal.detail };

  const baseHead = await fetchBase(git, task.base, head ? [head] : [], controls.signal);
  const id = await adoptSave(git, workspace, seed);
  const save = chooseSnapshot(await listSnapshots(git, workspace), id);
  const { start, progress } = save.notes;
  const notes = { start, progress: { role, head, committed: progress?.committed } };
  const [made] = await multiplyWorkspace(
    workshop,
    { save: { ...save, notes }, names: [workspace], baseHead },
    controls,
  );
  controls.signal.throwIfAborted();
  if (made?.state !== "made") return { kind: "failed", detail: made?.detail ?? "" };
  // A file that was added in spite of .gitignore is work only while the index has it.
  await git.within(made.worktree).run(["read-tree", "--reset", save.tree]);
  return undefined;
}
