import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent } from "../files.ts";
import type { Git } from "../git.ts";
import { readSizes } from "../objects.ts";
import type { Contents } from "../working-files.ts";
import type { Worktree } from "../worktree.ts";

/** Edited files that git did not store byte for byte: a filter may drop a notebook's output, or line endings. */
export async function listFilteredFiles(git: Git, worktree: Worktree, { tree, edited = [] }: Contents) {
  // Git reads one name a line.
  const paths = edited.filter((path) => !/[\r\n]/.test(path));
  const [sizes, files] = await Promise.all([
    readSizes(
      git,
      paths.map((path) => `${tree}:${path}`),
    ),
    Promise.all(paths.map((path) => ifPresent(lstat(join(worktree.path, path))))),
  ]);
  return paths.filter((path, at) => files[at]?.isFile() && files[at].size !== sizes.get(`${tree}:${path}`));
}
