import type { Item } from "../item.ts";
import type { Sha } from "../model/basics.ts";

/** What a writer has pushed to the work branch before its pull request, whose head the job would follow. */
export function pushedByHand({ board, job }: Item): Sha | undefined {
  const head = board.snapshot.index.branches.find(({ name }) => name === job.branch)?.head;
  const isKnown = head === undefined || head === job.change?.head || job.formerHeads.includes(head);
  return job.pull !== undefined || isKnown ? undefined : head;
}

/** The published commit that a task starts from. Between a route's steps, a writer may have added to the branch. */
export function startingHead(item: Item): Sha | undefined {
  const { change, route } = item.job;
  // Before anyone has done a step, a branch of this name is somebody else's.
  const isBegun = route && (change || Object.values(route.steps).some(({ by, handoff }) => by && handoff));
  return (isBegun && pushedByHand(item)) || change?.head;
}
