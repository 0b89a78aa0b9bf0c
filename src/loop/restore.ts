import { messageOf } from "../core/errors.ts";
import type { Git } from "../git/git.ts";
import { listSnapshots } from "../git/saves.ts";
import { chooseSnapshot, selectSnapshots } from "../git/snapshots/choose.ts";
import { type Restoration, restoreSnapshot } from "../git/snapshots/restore.ts";
import { openProjectSandbox } from "./open-sandbox.ts";
import type { Project } from "./project.ts";
import { renderInstallFailure } from "./task/add-workspace.ts";
import type { Controls } from "./task/bench.ts";
import { installDependencies } from "./task/dependencies/install.ts";
import { requireOwnName } from "./workspaces/create.ts";
import { openLocalGit, requireWorkspace, type WorkspaceTarget } from "./workspaces/find.ts";
import { occupy } from "./workspaces/occupy.ts";
import { keyOf } from "./workspaces/snapshots.ts";

type Install = Controls & { sandbox: boolean };

/** Snapshots are local, so restoring one needs neither a token nor a network. A string may be a snapshot's id. */
export async function restore(
  project: Project,
  target: WorkspaceTarget,
  { id, as, install }: { id?: string; as?: string; install?: Install } = {},
): Promise<Restoration & { installProblem?: string }> {
  const git = openLocalGit(project);
  const key = await keyOf(git, target);
  const save = chooseSnapshot(selectSnapshots(await listSnapshots(git), key), id ?? key);
  const name = as ?? save.workspace;
  return occupy(git, name, "command", async () => {
    if (name !== save.workspace) await requireOwnName(git, name);
    const restoration = await restoreSnapshot(git, save, name);
    const installProblem = install && (await reinstall(project, git, name, install).catch(messageOf));
    return { ...restoration, installProblem };
  });
}

/** No snapshot holds dependencies. What an agent may have written is installed, so it gets no credentials. */
async function reinstall(
  project: Project,
  git: Git,
  name: string,
  { sandbox: enabled, ...controls }: Install,
) {
  const workshop = {
    git,
    config: project.config,
    sandbox: openProjectSandbox(project, enabled),
    stateDir: git.stateDir,
  };
  const worktree = await requireWorkspace(git, name);
  const failure = await installDependencies(workshop, worktree, controls);
  return failure && renderInstallFailure(failure, worktree.path);
}
