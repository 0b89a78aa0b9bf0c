import { pathsOf } from "../../core/change/diff.ts";
import type { Change } from "../../core/model/basics.ts";
import { listChangedFiles } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { matchGlobs } from "../../git/inspect.ts";

/** A rename counts under both of its names. */
export async function findTouched(
  git: Git,
  { mergeBase, head }: Change,
  globs: string[],
): Promise<Change["touches"]> {
  const paths = (await listChangedFiles(git, mergeBase, head)).flatMap(pathsOf);
  return Object.fromEntries(globs.map((glob) => [glob, paths.some(matchGlobs([glob]))]));
}
