import { constants } from "node:fs";
import { copyFile, lstat, mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { foldersAbove, ifPresent } from "./files.ts";
import type { Git } from "./git.ts";
import { splitFields } from "./process.ts";
import { listWorktrees, readNotes, updateNotes, type Worktree } from "./worktree.ts";

/** Copies the checkout's untracked files that match `patterns` to where the worktree has nothing. */
export async function copyFilesInto(git: Git, worktree: Worktree, patterns: string[]): Promise<void> {
  if (patterns.length === 0) return;
  const { root, gitDir } = git.checkout;
  const rules = patterns.map((pattern) => `--exclude=${pattern.replace(/^\.\//, "/")}`);
  const matches = await git
    .within({ path: root, adminDir: gitDir })
    .run(
      ["ls-files", "-z", "--others", "--ignored", ...rules, "--", ".", ":(exclude,glob)**/node_modules/**"],
      {
        env: { GIT_LITERAL_PATHSPECS: "0" },
      },
    );
  const wanted: string[] = [];
  for (const path of splitFields(matches)) {
    if ((await ifPresent(stat(join(root, path))))?.isFile() && (await isVacant(worktree, path)))
      wanted.push(path);
  }
  if (wanted.length === 0) return;
  // Noted first, so that a kill cannot leave one looking like work.
  const known = (await readNotes(worktree))?.copied ?? [];
  await updateNotes(worktree, { copied: [...new Set([...known, ...wanted])] });
  for (const path of wanted) {
    await mkdir(join(worktree.path, path, ".."), { recursive: true });
    await copyFile(join(root, path), join(worktree.path, path), constants.COPYFILE_EXCL);
  }
}

/** The paths that `copyFiles` has filled in any workspace. */
export async function listCopiedFiles(git: Git): Promise<Set<string>> {
  const notes = await Promise.all((await listWorktrees(git)).map(readNotes));
  return new Set(notes.flatMap((one) => one?.copied ?? []));
}

/** Nothing is there, and no link on the way leads out of the worktree. */
async function isVacant(worktree: Worktree, path: string): Promise<boolean> {
  const look = (one: string) => ifPresent(lstat(join(worktree.path, one)));
  const above = await Promise.all(foldersAbove(path).map(look));
  return above.every((stats) => stats?.isDirectory() ?? true) && !(await look(path));
}
