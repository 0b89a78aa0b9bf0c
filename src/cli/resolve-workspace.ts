import type { Project } from "../loop/project.ts";
import type { WorkspaceTarget } from "../loop/workspaces/find.ts";
import { parseReference } from "./resolve-issue.ts";

/** `12`, `#12` and a link are an issue or its pull request. Anything else is a name. */
export function parseTarget(project: Project, argument = ""): WorkspaceTarget {
  return /^(#?\d+$|https?:)/.test(argument) ? parseReference(project, argument) : argument;
}
