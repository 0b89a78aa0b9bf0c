import { listSnapshots } from "../git/saves.ts";
import { chooseSnapshot, selectSnapshots } from "../git/snapshots/choose.ts";
import { type Restoration, restoreSnapshot } from "../git/snapshots/restore.ts";
import type { Project } from "./project.ts";
import { openLocalGit, type WorkspaceTarget } from "./workspaces/find.ts";
import { occupy } from "./workspaces/occupy.ts";
import { keyOf } from "./workspaces/snapshots.ts";

/** Snapshots are local, so restoring one needs neither a token nor a network. A string may be a snapshot's id. */
export async function restore(
  project: Project,
  target: WorkspaceTarget,
  { id, as }: { id?: string; as?: string } = {},
): Promise<Restoration> {
  const git = openLocalGit(project);
  const key = await keyOf(git, target);
  const save = chooseSnapshot(selectSnapshots(await listSnapshots(git), key), id ?? key);
  const name = as ?? save.workspace;
  return occupy(git, name, "command", () => restoreSnapshot(git, save, name));
}
