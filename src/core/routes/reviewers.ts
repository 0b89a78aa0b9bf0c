import { traitsOf } from "../filing/labels.ts";
import type { Item } from "../item.ts";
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
  const { board, job, issue, pull } = item;
  const { catalogue } = board.snapshot;
  if (pull?.state !== "open" || !job.change) return job;
  const ofRoutes = [routeOf(item), ...guardsOf(item)].flatMap((route) => route?.reviewers ?? []);
  if (!catalogue && ofRoutes.length === 0) return job;

  let { change } = job;
  const isKnown = () => reviewedPaths(catalogue).every((path) => Object.hasOwn(change.touches ?? {}, path));
  if (!isKnown())
    change = { ...change, touches: { ...change.touches, ...board.change(pull, change.head)?.touches } };
  if (!isKnown()) return undefined;

  const { areas } = traitsOf([...(issue ? cautionsOn(board, issue) : []), ...pull.labels]);
  const called = Object.entries(catalogue?.roles ?? {})
    .filter(
      ([, role]) =>
        role.paths?.some((path) => change.touches?.[path]) ||
        role.areas?.some((area) => areas.includes(area)),
    )
    .map(([name]) => name);
  const reviewers = [...new Set([...(job.reviewers ?? []), ...ofRoutes, ...called])];
  return { ...job, change, reviewers: reviewers.length > 0 ? reviewers.sort() : undefined };
}
