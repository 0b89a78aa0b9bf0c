import type { Job } from "../model/ledger.ts";

/** No branch that the loop names has a dot, so no issue's own workspace can be taken for an attempt's or a component's. */
const SUFFIX = /\.(?:try-\d+|part-[a-z0-9-]+)$/;

export function attemptWorkspace({ branch }: Pick<Job, "branch">, id: number): string {
  return `${branch}.try-${id}`;
}

/** The name of the workspace that an attempt's was forked from. Any other name stays as it is. */
export function forkedFrom(workspace: string): string {
  return workspace.replace(SUFFIX, "");
}

export function attemptIn(job: Job, workspace: string): number | undefined {
  return job.contest?.entrants.find(({ id }) => attemptWorkspace(job, id) === workspace)?.id;
}

/** The name under which a runner's unfinished work is kept. Parallel builders must not go on from each other's. */
export function keptUnder({ branch, workspace = "" }: { branch: string; workspace?: string }): string {
  return workspace.startsWith(`${branch}.`) ? workspace : branch;
}
