import { jobNumbered } from "../../core/ledger/job-numbered.ts";
import type { Millis, Sha } from "../../core/model/basics.ts";
import { cut, oneLine } from "../../core/text.ts";
import type { Git } from "../../git/git.ts";
import { listSnapshots, SAVES_KEPT_FOR } from "../../git/saves.ts";
import { selectSnapshots } from "../../git/snapshots/choose.ts";
import type { Cause, Save } from "../../git/snapshots/model.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { lastKnownLedger, requireWorkspace, type WorkspaceTarget } from "./find.ts";

export interface SnapshotSummary {
  id: string;
  workspace: string;
  takenAt: Millis;
  keptUntil: Millis;
  cause?: Cause;
  /** Absent when it is damaged. */
  head?: Sha;
  message?: string;
}

const LONGEST_MESSAGE = 200;

/** It changes nothing in the workspace, so an agent may be at work there. */
export async function snapshotWorkspace(
  git: Git,
  target: WorkspaceTarget,
  note = "",
): Promise<SnapshotSummary> {
  const message = cut(oneLine(note), LONGEST_MESSAGE) || undefined;
  return summarise(await takeSnapshot(git, await requireWorkspace(git, target), "manual", { message }));
}

/** Those of a workspace, even a removed one, or else all. Newest first. */
export async function findSnapshots(git: Git, target?: WorkspaceTarget): Promise<SnapshotSummary[]> {
  const saves = await listSnapshots(git);
  return (target === undefined ? saves : selectSnapshots(saves, await keyOf(git, target))).map(summarise);
}

/** A pull request's number stands for its issue's. */
export async function keyOf(git: Git, target: WorkspaceTarget): Promise<string> {
  if (typeof target === "string") return target;
  return String(jobNumbered(await lastKnownLedger(git), target)?.number ?? target);
}

function summarise({ id, workspace, savedAt, cause, parents, notes }: Save): SnapshotSummary {
  const keptUntil = savedAt + SAVES_KEPT_FOR;
  return { id, workspace, takenAt: savedAt, keptUntil, cause, head: parents[0], message: notes.message };
}
