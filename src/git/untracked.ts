import { existsSync } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { ifPresent } from "./files.ts";
import type { Git } from "./git.ts";
import { gitFailed, splitFields } from "./process.ts";
import { listCheckedOut, listSubmoduleChanges } from "./submodules.ts";
import { readNotes, type Worktree } from "./worktree.ts";

const DEPENDENCY_FOLDER =
  /(^|\/)(node_modules|bower_components|__pycache__|\.venv|\.tox|\.pnpm-store|\.yarn\/(cache|unplugged)|Pods|[^/]+\.egg-info)$|^vendor(\/bundle)?$/;

/**
 * Untracked paths, ignored ones included. A folder is one entry only if no work can come to lie in it: it is
 * ignored, or holds dependencies or a repository. Any other folder that is empty ends in a slash.
 */
export async function listUntracked(git: Git, worktree: Worktree): Promise<string[]> {
  const [others, changed, stray] = await Promise.all([
    git.within(worktree).run(["ls-files", "-z", "--others", "--directory"]),
    listSubmoduleChanges(git, worktree, ["--directory", "--no-empty-directory"]),
    listSubmoduleFiles(git, worktree),
  ]);
  const inSubmodules = [...changed.map((path) => path.replace(/\/$/, "")), ...stray];
  return [...(await expand(git, worktree, splitFields(others))), ...inSubmodules];
}

/** The paths whose changes git does not report: submodules, and files marked assume-unchanged or skip-worktree. */
export async function listIndexOddities(
  git: Git,
  worktree: Worktree,
): Promise<{ submodules: string[]; overlooked: string[] }> {
  const entries = await git.within(worktree).run(["ls-files", "-z", "--stage", "-v"]);
  const pathsOf = (pattern: RegExp) => [
    ...new Set([...entries.matchAll(pattern)].map(([, path = ""]) => path)),
  ];
  return {
    submodules: pathsOf(/(?:^|\0). 160000 [^\t]+\t([^\0]+)/g),
    overlooked: pathsOf(/(?:^|\0)[hsS] 1[02][^\t]+\t([^\0]+)/g),
  };
}

/** What lies in the folders of submodules that the loop did not check out. A repository is a single entry. */
export async function listSubmoduleFiles(git: Git, worktree: Worktree): Promise<string[]> {
  return listStraySubmoduleFiles(worktree, (await listIndexOddities(git, worktree)).submodules);
}

export async function listStraySubmoduleFiles(worktree: Worktree, submodules: string[]): Promise<string[]> {
  const ours = await listCheckedOut(worktree);
  const known = Object.keys((await readNotes(worktree))?.submodules ?? {});
  const folders = [...submodules, ...known].filter((path) => !ours.includes(path));
  async function walk(folder: string): Promise<string[]> {
    if (isSelfContained(worktree, folder)) return [folder];
    const entries = await listEntries(worktree, folder);
    const found = entries.map((path) => (path.endsWith("/") ? walk(path.slice(0, -1)) : [path]));
    return (await Promise.all(found)).flat();
  }
  const found = [...new Set(folders)].map(async (folder) => {
    const stats = await ifPresent(lstat(join(worktree.path, folder)));
    if (!stats?.isDirectory()) return stats ? [folder] : [];
    return (await listEntries(worktree, folder)).length > 0 ? walk(folder) : [];
  });
  return (await Promise.all(found)).flat();
}

/** One level at a time, so that a large ignored folder is never entered. */
async function expand(git: Git, worktree: Worktree, entries: string[]): Promise<string[]> {
  const folders = entries.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  const files = entries.filter((path) => !path.endsWith("/"));
  const doubtful = folders.filter((folder) => !isSelfContained(worktree, folder));
  const ignored = await findIgnored(git, worktree, doubtful);
  const open = new Set(doubtful.filter((folder) => !ignored.has(folder)));

  const found = [...files, ...folders.filter((folder) => !open.has(folder))];
  const below: string[][] = [];
  for (const folder of open) {
    const inside = await listEntries(worktree, folder);
    if (inside.length === 0) found.push(`${folder}/`);
    below.push(inside);
  }
  return open.size === 0 ? found : [...found, ...(await expand(git, worktree, below.flat()))];
}

export function isDependencyFolder(path: string): boolean {
  return DEPENDENCY_FOLDER.test(path);
}

function isSelfContained({ path }: Worktree, folder: string): boolean {
  const marked = [".git", "pyvenv.cfg"].some((mark) => existsSync(join(path, folder, mark)));
  return marked || isDependencyFolder(folder);
}

/** Folders end in a slash, as in git's listings. Links are not followed. */
async function listEntries({ path }: Worktree, folder: string): Promise<string[]> {
  const entries = (await ifPresent(readdir(join(path, folder), { withFileTypes: true }))) ?? [];
  return entries.map((entry) => `${folder}/${entry.name}${entry.isDirectory() ? "/" : ""}`);
}

async function findIgnored(git: Git, worktree: Worktree, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // This command refuses literal pathspecs. The leading dot keeps a name from being read as magic.
  const exit = await git.within(worktree).attempt(["check-ignore", "-z", "--no-index", "--stdin"], {
    env: { GIT_LITERAL_PATHSPECS: "0" },
    input: paths.map((path) => `./${path}\0`).join(""),
  });
  if (exit.code !== 0 && exit.code !== 1) throw gitFailed("check-ignore", exit);
  return new Set(splitFields(exit.stdout).map((path) => path.slice("./".length)));
}
