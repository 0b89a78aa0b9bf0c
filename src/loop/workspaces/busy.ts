import { renderOccupant } from "../../core/workspaces/occupant.ts";
import type { Git } from "../../git/git.ts";
import type { Worktree } from "../../git/worktree.ts";
import { listOccupants } from "./occupy.ts";
import { listResidents } from "./processes.ts";

/** Why the workspace must not be taken away now, as a clause. Nothing, when nobody is using it. */
export async function whyBusy(
  git: Git,
  { name, path }: Pick<Worktree, "name" | "path">,
): Promise<string | undefined> {
  const [occupant] = await listOccupants(git, name);
  if (occupant) return renderOccupant(occupant);
  const [resident] = await listResidents(path);
  return resident && `${resident.command} (process ${resident.pid}) runs in it`;
}
