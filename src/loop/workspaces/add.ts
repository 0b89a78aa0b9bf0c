import { fetchBase } from "../../git/fetch.ts";
import { placeOf } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { AddedWorkspace } from "../task/add-workspace.ts";

/** `addWorkspace` for a process that has only just started: the code that it needs loads during the fetch. */
export async function addOnDefaultBranch(
  loop: LocalLoop,
  slug: string,
  options: { sandbox: boolean },
): Promise<AddedWorkspace> {
  const { git, config } = loop;
  const { name } = placeOf(git, slug);
  const [baseHead, { addWorkspace }, { openProjectSandbox }] = await Promise.all([
    fetchBase(git, "HEAD"),
    import("../task/add-workspace.ts"),
    import("../open-sandbox.ts"),
  ]);
  const sandbox = openProjectSandbox(loop, options.sandbox);
  return addWorkspace({ git, config, sandbox, stateDir: git.stateDir }, name, { baseHead });
}
