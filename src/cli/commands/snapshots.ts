import { oneLine } from "../../core/text.ts";
import { openProject } from "../../loop/project.ts";
import { restore } from "../../loop/restore.ts";
import { openLocalGit } from "../../loop/workspaces/find.ts";
import { findSnapshots, snapshotWorkspace } from "../../loop/workspaces/snapshots.ts";
import type { Handler } from "../command.ts";
import { textOption } from "../input.ts";
import { parseTarget } from "../resolve-workspace.ts";
import { renderStamp, renderTable } from "../view/figures.ts";
import { terminalControls } from "./workspace/agent.ts";

export const snapshotCommand: Handler = async (invocation) => {
  const project = await openProject();
  const target = parseTarget(project, invocation.argument);
  const snapshot = await snapshotWorkspace(openLocalGit(project), target, textOption(invocation, "message"));
  return { json: snapshot, text: `Took snapshot ${snapshot.id}` };
};

export const snapshotsCommand: Handler = async ({ argument }) => {
  const project = await openProject();
  const target = argument === undefined ? undefined : parseTarget(project, argument);
  const snapshots = await findSnapshots(openLocalGit(project), target);
  const rows = snapshots.map(({ id, takenAt, cause, head, message = "" }) => [
    id,
    renderStamp(takenAt),
    oneLine(cause ?? ""),
    head?.slice(0, 7) ?? "damaged",
    oneLine(message),
  ]);
  const text = renderTable([["SNAPSHOT", "TAKEN", "CAUSE", "HEAD", "NOTE"], ...rows]);
  return { json: { snapshots }, text: rows.length > 0 ? text : "No snapshots." };
};

export const restoreCommand: Handler = async (invocation) => {
  const project = await openProject();
  const target = parseTarget(project, invocation.argument);
  const { name, path, restored, displaced, detachedFrom, installProblem } = await restore(project, target, {
    id: invocation.args[1],
    as: textOption(invocation, "as"),
    install: { ...terminalControls(), sandbox: invocation.options.sandbox !== false },
  });
  const lines = [
    `Restored ${restored.id} into ${path}`,
    detachedFrom && `HEAD is detached, and the branch ${oneLine(detachedFrom)} is unchanged.`,
    displaced && `To undo: repo-ai workspace restore ${displaced.id}`,
    installProblem && `Its dependencies are not installed: ${installProblem}`,
  ];
  return {
    json: {
      workspace: name,
      path,
      restored: restored.id,
      displaced: displaced?.id,
      detachedFrom,
      installProblem,
    },
    text: lines.filter(Boolean).join("\n"),
  };
};
