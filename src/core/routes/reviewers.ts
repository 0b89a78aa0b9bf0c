import { traitsOf } from "../filing/labels.ts";
import type { Item } from "../item.ts";
import type { Change, ReviewerRole } from "../model/basics.ts";
import type { Job } from "../model/ledger.ts";
import type { Catalogue } from "../model/route.ts";
import { cautionsOn, guardsOf } from "./labels.ts";
import { routeOf } from "./progress.ts";

/** The paths that have a reviewer of their own. */
export function reviewedPaths(custom: Catalogue | undefined): string[] {
  return [...new Set(Object.values(custom?.roles ?? {}).flatMap(({ paths = [] }) => paths))];
}

/** Adds the reviewers that the route, the paths and the areas call for. Nothing, until the paths are known. */
export function callReviewers(item: Item): Job | undefined {
  const { board, job, pull } = item;
  const { catalogue } = board.snapshot;
  if (pull?.state !== "open" || !job.change) return job;

  let { change } = job;
  const isKnown = () => reviewedPaths(catalogue).every((path) => Object.hasOwn(change.touches ?? {}, path));
  if (!isKnown())
    change = { ...change, touches: { ...change.touches, ...board.change(pull, change.head)?.touches } };
  if (!isKnown()) return undefined;

  const reviewers = reviewersCalledFor(item, change, job.reviewers);
  return change === job.change && !reviewers ? job : { ...job, change, reviewers };
}

/** Those that this change calls for, beside those that were called before. Nothing, if there are none. */
export function reviewersCalledFor(
  item: Item,
  { touches }: Change,
  before: ReviewerRole[] = [],
): ReviewerRole[] | undefined {
  const { board, issue, pull } = item;
  const ofRoutes = [routeOf(item), ...guardsOf(item)].flatMap((route) => route?.reviewers ?? []);
  const { areas } = traitsOf([...(issue ? cautionsOn(board, issue) : []), ...(pull?.labels ?? [])]);
  const called = Object.entries(board.snapshot.catalogue?.roles ?? {})
    .filter(
      ([, role]) =>
        role.paths?.some((path) => touches?.[path]) || role.areas?.some((area) => areas.includes(area)),
    )
    .map(([name]) => name);
  const reviewers = [...new Set([...before, ...ofRoutes, ...called])];
  return reviewers.length > 0 ? reviewers.sort() : undefined;
}
