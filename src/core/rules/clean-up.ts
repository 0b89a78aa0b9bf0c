import { attemptIn, forkedFrom } from "../attempts/workspaces.ts";
import type { Board } from "../board.ts";
import { workspaceOf } from "../job.ts";
import type { Job } from "../model/ledger.ts";
import type { Plan } from "../model/plan.ts";
import type { Workspace } from "../model/snapshot.ts";
import { DAY, SECOND } from "../time.ts";

/** A cancelled job is often started again, so its workspace stays a while. */
const CANCELLED_GRACE = 3 * DAY;

/** Workspaces whose work or time is over. One that was made or restored after that is somebody's, and stays. */
export function cleanUp(board: Board, jobs: Job[]): Plan["cleanups"] {
  const owners = new Map(jobs.map((job) => [forkedFrom(workspaceOf(job)), job]));
  return board.snapshot.workspaces
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((workspace) => {
      const job = owners.get(forkedFrom(workspace.name));
      return isOver(board, workspace, job) ? [{ workspace: workspace.name, number: job?.number }] : [];
    });
}

function isOver(board: Board, workspace: Workspace, job: Job | undefined): boolean {
  if (workspace.permanent) return false;
  if (workspace.expiresAt !== undefined) return board.reached(workspace.expiresAt);
  if (!job) return arePullsOver(board, workspace);
  return isPassedOver(job, workspace) || isJobOver(board, job, workspace);
}

/** Once an attempt is picked, the others, and the workspace that they were forked from, live on as snapshots. */
function isPassedOver(job: Job, { name, createdAt }: Workspace): boolean {
  const { picked, endedAt = 0 } = job.compared ?? {};
  const isNeeded = name === workspaceOf(job) || attemptIn(job, name) !== undefined;
  return picked !== undefined && !isNeeded && createdAt <= endedAt;
}

function isJobOver(board: Board, { end }: Job, { createdAt }: Workspace): boolean {
  if (!end || createdAt > end.at) return false;
  return end.how !== "cancelled" || board.reached(end.at + CANCELLED_GRACE);
}

function arePullsOver(board: Board, workspace: Workspace): boolean {
  const pulls = board.pullsOf(workspace) ?? [];
  const closedSince = pulls.some(({ closedAt = 0 }) => closedAt + SECOND > workspace.createdAt);
  return closedSince && pulls.every(({ state }) => state !== "open");
}
