import { keptUnder } from "../../core/attempts/workspaces.ts";
import { isTemporary, messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import { isBuilder } from "../../core/roles.ts";
import { adoptSave } from "../../git/carried-saves.ts";
import { fetchBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { fetchRemoteSave, listRemoteSaves } from "../../git/remote-saves.ts";
import { restoreWorkspace } from "../../git/workspaces.ts";
import type { LocalWorker } from "../open-worker.ts";
import type { Runner } from "./open-runner.ts";

/** Puts what an earlier runner left unpublished into the task's workspace, where the task will find it. */
export async function resumeWork({ loop: { git }, worker, log, warn }: Runner, task: Task): Promise<void> {
  if (!isBuilder(task.role)) return;
  const remote = (await listRemoteSaves(git)).find(({ branch }) => branch === keptUnder(task));
  if (!remote) return;
  try {
    await fetchBase(git, task.base, task.head ? [task.head] : []);
    await restoreCarried(git, worker, task.workspace, await fetchRemoteSave(git, remote));
    log(`Going on from ${remote.ref}`);
  } catch (error) {
    if (isTemporary(error)) throw error;
    warn(`Starting afresh, since ${remote.ref} cannot be restored. ${messageOf(error)}`);
  }
}

/** Restores a save that another machine made. */
export async function restoreCarried(
  git: Git,
  worker: LocalWorker,
  workspace: string,
  commit: Sha,
): Promise<void> {
  const save = await adoptSave(git, workspace, commit);
  // Only a workspace that holds the base alone is installed with registry credentials. The task reports a failure.
  await worker.addWorkspace(workspace).catch(() => {});
  await restoreWorkspace(git, save);
}
