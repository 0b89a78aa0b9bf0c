import type { Git } from "../../git/git.ts";
import type { Cause } from "../../git/snapshots/model.ts";
import { type Removal, removeWorkspace } from "../../git/workspaces.ts";
import { placeOf } from "../../git/worktree.ts";
import { whyBusy } from "./busy.ts";
import { occupy } from "./occupy.ts";

/** Takes a snapshot and removes the workspace, unless an agent, a person or a program is using it. */
export async function removeUnlessBusy(git: Git, name: string, cause: Cause): Promise<Removal> {
  const busy = await whyBusy(git, placeOf(git, name));
  if (busy) return { state: "kept", detail: `${name} is in use: ${busy}.` };
  return occupy(git, name, "command", () => removeWorkspace(git, name, Date.now(), cause));
}
