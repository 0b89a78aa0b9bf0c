import { type Decision, type PullItem, stop } from "../item.ts";

/** Conflicts use no fix round, but they too must end somewhere. */
const MOST_RESOLUTIONS = 8;

export function resolveConflicts(item: PullItem): Decision | undefined {
  const { board, job, pull } = item;
  // A running review finishes first: its verdict may outlive the merge.
  if (job.claims.length > 0) return undefined;
  // No poll shows GitHub's answer arrive, and if it is a conflict, no CI will come either.
  if (pull.mergeState === "unknown") board.unsettled = true;
  if (pull.mergeState !== "conflicting") return undefined;
  if (job.conflictRounds >= MOST_RESOLUTIONS) {
    return stop(item, "conflicts-persist", `They have been resolved ${job.conflictRounds} times.`);
  }
  return { reason: "to-resolve", start: [{ role: "resolve-conflicts" }], labels: ["ai-conflicts"] };
}
