import picomatch from "picomatch";
import { renderForFingerprint } from "../core/change/diff.ts";
import { findProtectedFiles, tierOf } from "../core/change/paths.ts";
import { findWeakenedTests } from "../core/change/weakened-tests.ts";
import { LoopError } from "../core/errors.ts";
import type { Change, ItemNumber, Sha } from "../core/model/basics.ts";
import { readDiff } from "./diff.ts";
import { fetchBase, fetchCommits, findMergeBase, rememberBase } from "./fetch.ts";
import type { Git } from "./git.ts";
import { hashText } from "./hash-text.ts";
import { isAncestor, listCommits } from "./objects.ts";

export interface Inspection {
  head: Sha;
  /** The base branch's name. */
  base: string;
  previousHead?: Sha;
}

type PullInspection = Inspection & { number: ItemNumber };

/** One fetch for all of them. A pull that cannot be inspected is absent; an unreachable remote throws. */
export async function inspectPulls(
  git: Git,
  pulls: PullInspection[],
  protectedPaths: string[],
): Promise<Record<ItemNumber, Change>> {
  const changes: Record<ItemNumber, Change> = {};
  for (const pull of await fetchPulls(git, pulls)) {
    try {
      const change = await inspectCommit(git, pull, protectedPaths);
      if (change) changes[pull.number] = change;
    } catch (error) {
      if (!(error instanceof LoopError)) throw error;
    }
  }
  return changes;
}

/**
 * Describes a commit that is already here, or returns undefined if it shares no history with its base.
 * Without `baseHead`, the base is fetched.
 */
export async function inspectCommit(
  git: Git,
  { head, base, previousHead, ...known }: Inspection & { baseHead?: Sha },
  protectedPaths: string[],
): Promise<Change | undefined> {
  const baseHead = known.baseHead ?? (await fetchBase(git, base));
  const mergeBase = await findMergeBase(git, baseHead, head);
  if (!mergeBase) return undefined;
  const [files, onlyMerges] = await Promise.all([
    readDiff(git, mergeBase, head),
    previousHead && onlyMergesBetween(git, previousHead, head, baseHead),
  ]);
  return {
    head,
    base,
    mergeBase,
    fingerprint: hashText(renderForFingerprint(files)),
    ...(onlyMerges ? { baseMergeOf: previousHead } : {}),
    tier: tierOf(files),
    protectedFiles: findProtectedFiles(files, matchGlobs(protectedPaths)),
    weakenedTests: findWeakenedTests(files),
  };
}

async function fetchPulls(
  git: Git,
  pulls: PullInspection[],
): Promise<(PullInspection & { baseHead: Sha })[]> {
  if (pulls.length === 0) return [];
  const bases = [...new Set(pulls.map(({ base }) => base))];
  const heads = await fetchCommits(git, [
    ...bases.map((base) => `refs/heads/${base}`),
    ...pulls.map(({ head }) => head),
  ]);
  if (!heads) {
    // One missing commit fails the whole fetch, so halve the list until it is found.
    if (pulls.length === 1) return [];
    const half = pulls.length >> 1;
    return [...(await fetchPulls(git, pulls.slice(0, half))), ...(await fetchPulls(git, pulls.slice(half)))];
  }
  const headOf = (base: string) => heads[bases.indexOf(base)] ?? "";
  await Promise.all(bases.map((base) => rememberBase(git, base, headOf(base))));
  return pulls.map((pull) => ({ ...pull, baseHead: headOf(pull.base) }));
}

async function onlyMergesBetween(git: Git, previous: Sha, head: Sha, baseHead: Sha): Promise<boolean> {
  if (!(await isAncestor(git, previous, head))) return false;
  const between = await listCommits(git, head, [previous, baseHead]);
  return between.length > 0 && between.every(({ parents }) => parents.length > 1);
}

/** As in .gitignore: a folder covers what is in it, and a pattern without a slash matches at any depth. */
export function matchGlobs(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const trimmed = glob.replace(/\/+$/, "");
    const pattern = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
    return trimmed ? [pattern, `${pattern}/**`] : [];
  });
  const matches = picomatch(patterns, { dot: true, nocase: true });
  return (path) => matches(path);
}
