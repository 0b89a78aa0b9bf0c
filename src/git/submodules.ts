// A submodule is checked out as plain files, without a `.git` of its own: git would obey that folder's config,
// which an agent could write. An index in the worktree's records tells what has changed in it.
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Sha } from "../core/model/basics.ts";
import { isPlainFolder, listFolder, removeTree } from "./files.ts";
import type { Commands, Git } from "./git.ts";
import { hashText } from "./hash-text.ts";
import { parseSettings, type Setting, splitFields } from "./process.ts";
import { findSubmoduleObjects } from "./submodule-objects.ts";
import { readNotes, updateNotes, type Worktree } from "./worktree.ts";

/**
 * Makes each submodule's files those of the commit that the index names, so take a snapshot first. One that cannot
 * be had stays empty, and one that somebody else has filled is left alone.
 */
export async function checkOutSubmodules(git: Git, worktree: Worktree): Promise<void> {
  const before = await listCheckedOut(worktree);
  if (before.length === 0 && !existsSync(join(worktree.path, ".gitmodules"))) return;
  const submodules: Record<string, Sha> = {};

  async function checkOutBelow(parent: string, run: Commands["run"]): Promise<void> {
    const entries = await run(["ls-files", "-z", "--stage"]);
    for (const [, commit = "", name = ""] of entries.matchAll(/(?<=^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
      const path = join(parent, name);
      const folder = join(worktree.path, path);
      if (!(await isPlainFolder(worktree.path, path))) continue;
      if (!before.includes(path) && (await listFolder(folder)).length > 0) continue;
      const objects = await findSubmoduleObjects(git, { parent, name, commit });
      const inner = commandsIn(git, worktree, path, objects);
      if (objects && (await fill(inner, commit))) {
        submodules[path] = commit;
        await checkOutBelow(path, inner);
      } else await empty(worktree, path);
    }
  }
  await checkOutBelow("", git.within(worktree).run);
  await updateNotes(worktree, { submodules });
}

/**
 * Settings under which a project's own `git submodule update --init` skips those that are checked out already. It
 * would otherwise fail: their folders have files, and the git data is read-only.
 */
export async function readSubmoduleSettings(git: Git, worktree: Worktree): Promise<Setting[]> {
  const paths = await listCheckedOut(worktree);
  if (paths.length === 0) return [];
  const declared = await git
    .within(worktree)
    .attempt(["config", "-z", "--blob", "HEAD:.gitmodules", "--list"]);
  // With all three set, `--init` has nothing to write.
  const skipping = Object.entries({ update: "none", active: "true", url: "." });
  return parseSettings(declared.stdout)
    .filter(([key, path]) => key.endsWith(".path") && paths.includes(path))
    .flatMap(([key]) => skipping.map(([name, value]): Setting => [key.replace(/path$/, name), value]));
}

/** For an unconfined install that checks them out itself, which git refuses to do in a folder that has files. */
export async function emptySubmodules(git: Git, worktree: Worktree): Promise<void> {
  if ((await listSubmoduleChanges(git, worktree, [])).length > 0) return;
  for (const path of (await listCheckedOut(worktree)).toReversed()) await empty(worktree, path);
  await updateNotes(worktree, { submodules: undefined });
}

/** Changed, deleted and new files in the submodules that the loop checked out. `flags` are for `ls-files`. */
export async function listSubmoduleChanges(git: Git, worktree: Worktree, flags: string[]): Promise<string[]> {
  const changes: string[] = [];
  for (const path of await listCheckedOut(worktree)) {
    const run = commandsIn(git, worktree, path);
    // Apart, since exclusions would hide changes to tracked files too.
    const lists = await Promise.all([
      run(["ls-files", "-z", "--modified"]),
      run(["ls-files", "-z", "--others", ...flags]),
    ]);
    for (const name of lists.flatMap(splitFields)) changes.push(`${path}/${name}`);
  }
  return changes;
}

/** Those that the loop checked out, and that nobody has since replaced with a link or a repository. */
export async function listCheckedOut(worktree: Worktree): Promise<string[]> {
  const ours: string[] = [];
  for (const path of Object.keys((await readNotes(worktree))?.submodules ?? {})) {
    if ((await isPlainFolder(worktree.path, path)) && !existsSync(join(worktree.path, path, ".git")))
      ours.push(path);
  }
  return ours;
}

async function fill(run: Commands["run"], commit: Sha): Promise<boolean> {
  try {
    await run(["read-tree", "--reset", "-u", commit]);
    await run(["clean", "-d", "--force", "--quiet"]);
    return true;
  } catch (error) {
    if (error instanceof LoopError) return false;
    throw error;
  }
}

async function empty(worktree: Worktree, path: string): Promise<void> {
  await removeTree(join(worktree.path, path));
  await mkdir(join(worktree.path, path));
  await rm(indexOf(worktree, path), { force: true });
}

function commandsIn(git: Git, worktree: Worktree, path: string, objects?: string): Commands["run"] {
  const { run } = git.within({ ...worktree, path: join(worktree.path, path) });
  const env = {
    GIT_INDEX_FILE: indexOf(worktree, path),
    // Git LFS would ask the wrong repository's server.
    GIT_LFS_SKIP_SMUDGE: "1",
    // The quotes allow a colon in the path.
    ...(objects && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) }),
  };
  return (args) => run(args, { env });
}

function indexOf({ adminDir }: Worktree, path: string): string {
  return join(adminDir, `submodule-${hashText(path)}`);
}
