import { LoopError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { openLoop } from "../../loop/open-loop.ts";
import { openProject } from "../../loop/project.ts";
import { collectWorkspaces } from "../../loop/workspaces/collect.ts";
import { findWorkspace, openLocalGit, requireWorkspace } from "../../loop/workspaces/find.ts";
import { removeUnlessBusy } from "../../loop/workspaces/remove.ts";
import { findSnapshots } from "../../loop/workspaces/snapshots.ts";
import type { Handler, Output } from "../command.ts";
import { parseTarget } from "../resolve-workspace.ts";
import { renderTable } from "../view/figures.ts";

const UNDO = "For 30 days, `repo-ai workspace restore <name>` brings one back, with its ignored files.";

export const rmCommand: Handler = async ({ argument }) => {
  const project = await openProject();
  const git = openLocalGit(project);
  const target = parseTarget(project, argument);
  if (!(await findWorkspace(git, target))) {
    const [last] = await findSnapshots(git, target);
    if (last && !(await findWorkspace(git, last.workspace)))
      return renderRemoval(last.workspace, false, last.id);
  }
  const { name } = await requireWorkspace(git, target);
  const removal = await removeUnlessBusy(git, name, "rm");
  if (removal.state === "removed") return renderRemoval(name, true, removal.save?.id);
  throw new LoopError("workspace-kept", removal.detail, {
    hint: `Nothing was removed. \`repo-ai workspace status ${name}\` shows what is going on in it.`,
  });
};

export const gcCommand: Handler = async ({ options }) => {
  const dryRun = options.dryRun === true;
  const project = await openProject();
  // Without a token, git's own credentials may still reach the base. If not, what is unproven stays.
  const git = (await openLoop().catch(() => undefined))?.git ?? openLocalGit(project);
  const { removed, kept, foreign } = await collectWorkspaces(git, { dryRun });
  const rows = [
    ...removed.map(({ workspace, detail }) => [dryRun ? "would remove" : "removed", workspace, detail]),
    ...kept.map(({ workspace, detail }) => ["kept", workspace, oneLine(detail)]),
    ...foreign.map((path) => ["not ours", oneLine(path), "left alone"]),
  ];
  const undo = removed.some(({ snapshot }) => snapshot) ? `\n${UNDO}` : "";
  return {
    json: { dryRun, removed, kept, foreign },
    text: rows.length > 0 ? renderTable(rows) + undo : "No workspaces.",
    exitCode: kept.some(({ reason }) => reason === "failed") ? 3 : undefined,
  };
};

function renderRemoval(workspace: string, changed: boolean, snapshot: string | undefined): Output {
  const done = changed ? `Removed ${workspace}.` : `${workspace} was already removed.`;
  const undo = snapshot ? ` To bring it back: repo-ai workspace restore ${snapshot}` : "";
  return { json: { workspace, changed, snapshot }, text: done + undo };
}
