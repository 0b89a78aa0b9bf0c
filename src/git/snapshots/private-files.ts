import { lstat, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { foldersAbove, ifPresent, listFolder } from "../files.ts";
import type { Git } from "../git.ts";
import { gitFailed, splitFields } from "../process.ts";
import { listSubmoduleChanges } from "../submodules.ts";
import { isDependencyFolder, listIndexOddities, listStraySubmoduleFiles } from "../untracked.ts";
import { excludeLiterally } from "../working-files.ts";
import { readNotes, type Worktree } from "../worktree.ts";

/** Folders that only a tool writes to. `build` and `dist` are not among them, as people put things there. */
const REGENERABLE = [
  ...["node_modules", "bower_components", ".pnpm-store", "**/.yarn/cache", "**/.yarn/unplugged"],
  ...[".next", ".nuxt", ".parcel-cache", ".svelte-kit", ".turbo", ".nyc_output", ".gradle"],
  ...["__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache"],
].map((folder) => `--exclude=${folder}/`);

/** A file of one of these names says the same of its folder. Cargo puts the second in `target`. */
const MARKS = ["pyvenv.cfg", "CACHEDIR.TAG"];

/** Logins that an agent's CLI keeps beside its conversation. They are lent anew for each turn. */
const LOGINS = [".credentials.json", "auth.json", "oauth_creds.json"];

/**
 * Every file that git does not follow and no tool can make again: untracked ones, ignored or not, work in
 * submodules, nested repositories, and tracked files that git was told to overlook.
 */
export async function listUnfollowedFiles(git: Git, worktree: Worktree): Promise<string[]> {
  const installed = (await readNotes(worktree))?.installed?.paths ?? [];
  const excludes = [...REGENERABLE, ...excludeLiterally(installed.filter(isDependencyFolder))];
  const [others, { submodules, overlooked }, changed] = await Promise.all([
    git.within(worktree).attempt(["ls-files", "-z", "--others", ...excludes]),
    listIndexOddities(git, worktree),
    listSubmoduleChanges(git, worktree, excludes),
  ]);
  // Git only warns of a folder that it cannot read.
  if (others.code !== 0 || others.stderr.includes("could not open directory"))
    throw gitFailed("ls-files", others);

  const listed = [...splitFields(others.stdout), ...changed];
  const marked = new Set(listed.filter((path) => MARKS.includes(basename(path))).map(dirname));
  const wanted = listed.filter((path) => !foldersAbove(path).some((folder) => marked.has(folder)));
  const stray = await listStraySubmoduleFiles(worktree, submodules);
  const isRepository = (path: string) => path.endsWith("/");
  return [
    ...wanted.filter((path) => !isRepository(path)),
    ...(await walk(worktree.path, [...wanted.filter(isRepository), ...stray, ...overlooked])),
  ];
}

/** The top-level places in a scratch where engines keep conversations. */
export async function listConversationRoots({ scratch }: Worktree): Promise<string[]> {
  return (await listFolder(scratch)).filter(
    (name) => name === "roles" || /(?<!^answer-.*)\.json$/.test(name),
  );
}

export async function listConversationFiles(worktree: Worktree): Promise<string[]> {
  const files = await walk(worktree.scratch, await listConversationRoots(worktree));
  return files.filter((path) => !LOGINS.includes(basename(path)));
}

/** The files, links and empty folders at and below `paths`. */
async function walk(root: string, paths: string[]): Promise<string[]> {
  const found: string[] = [];
  const pending = paths.map((path) => path.replace(/\/$/, ""));
  for (const path of pending) {
    const stats = await ifPresent(lstat(join(root, path)));
    const names = stats?.isDirectory() ? await readdir(join(root, path)) : [];
    if (stats && names.length === 0) found.push(path);
    for (const name of names) if (name !== "node_modules") pending.push(`${path}/${name}`);
  }
  return found;
}
