import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Sha } from "../core/model/basics.ts";
import { foldersAbove, ifPresent, readText, stampedName } from "./files.ts";
import type { Commands, Git } from "./git.ts";
import { inlineNewLfsFiles } from "./lfs.ts";
import { gitFailed, splitFields } from "./process.ts";
import { checkOutSubmodules, listSubmoduleChanges } from "./submodules.ts";
import { listSubmoduleFiles } from "./untracked.ts";
import { hasOwnRepository, readNotes, updateNotes, type Worktree } from "./worktree.ts";

/** Everything in a worktree that is neither ignored nor installed. */
export interface Contents {
  head: Sha;
  /** The other parent of a merge in progress. */
  merging?: Sha;
  tree: Sha;
  /** Untracked repositories, which a tree cannot hold. */
  nested: string[];
  /** The paths that were read from the disk, since the index lacks them or is out of date. */
  edited?: string[];
  /** New or changed files that belong in Git LFS. The tree holds them whole, and not as pointers. */
  lfsFiles?: string[];
}

/** Never work, whoever made them and whatever .gitignore says. */
const ALWAYS_INSTALLED = ["/node_modules/", "/.venv/", "__pycache__/"].map(
  (pattern) => `--exclude=${pattern}`,
);

/** Writes the files as a tree, leaving the worktree and its index as they are. */
export async function readContents(git: Git, worktree: Worktree): Promise<Contents> {
  const index = join(worktree.adminDir, `index-${stampedName(Date.now())}`);
  try {
    return await indexContents(git, worktree, index);
  } finally {
    await rm(index, { force: true });
  }
}

/**
 * Stages the files in a new index at `index`. `git add` would not do: it runs `git status` inside nested
 * repositories, under a config that an agent may have written.
 */
export async function indexContents(git: Git, worktree: Worktree, index: string): Promise<Contents> {
  const env = { GIT_INDEX_FILE: index };
  const run: Commands["run"] = (args, options) => git.within(worktree).run(args, { ...options, env });
  // One character a byte, since a name that is no UTF-8 has to go back to git as it came.
  async function listRaw(args: string[]): Promise<string[]> {
    const exit = await git.within(worktree).attempt(args, { env });
    if (exit.code !== 0) throw gitFailed(args[0], exit);
    return splitFields(exit.bytes.toString("latin1"));
  }
  // Git judges by the index's own age which files may have changed in the second that it was written.
  await ifPresent(cp(join(worktree.adminDir, "index"), index, { preserveTimestamps: true }));
  // A copied file is no work even if someone has staged it.
  const copied = (await readNotes(worktree))?.copied ?? [];
  if (copied.length > 0) await run(["reset", "--quiet", "HEAD", "--", ...copied]);
  const [head, merging, changed, untracked] = await Promise.all([
    readHead(git, worktree),
    readMergeHead(worktree),
    listRaw(["diff-files", "-z", "--name-only", "--ignore-submodules=all"]),
    listRaw(await othersOf(worktree)),
  ]);
  const decode = (raw: string) => Buffer.from(raw, "latin1").toString();
  const nested = untracked.filter((path) => path.endsWith("/")).map(decode);
  const files = [...changed, ...untracked].filter((path) => !path.endsWith("/"));
  if (files.length === 0) return { head, merging, tree: await run(["write-tree"]), nested };

  const input = Buffer.from(fields(files), "latin1");
  await run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  const present = files.map(decode);
  const lfsFiles = await inlineNewLfsFiles(git, run, present, merging ? [head, merging] : [head]);
  return { head, merging, tree: await run(["write-tree"]), nested, edited: present, lfsFiles };
}

/** Untracked repositories. */
export async function listNested(git: Git, worktree: Worktree): Promise<string[]> {
  const others = await git.within(worktree).run(await othersOf(worktree));
  return splitFields(others).filter((path) => path.endsWith("/"));
}

/** The command that lists untracked work. */
async function othersOf(worktree: Worktree): Promise<string[]> {
  return ["ls-files", "-z", "--others", "--exclude-standard", ...(await excludes(worktree))];
}

export function readHead(git: Git, worktree: Worktree): Promise<Sha> {
  return git.within(worktree).run(["rev-parse", "--verify", "HEAD"]);
}

export function readMergeHead({ adminDir }: Worktree): Promise<Sha | undefined> {
  return readText(join(adminDir, "MERGE_HEAD"));
}

/** What has changed in submodules' folders, and not by an install. No commit can hold it. */
export async function listSubmoduleWork(git: Git, worktree: Worktree): Promise<string[]> {
  const installed = new Set(await readInstalled(worktree));
  const paths = await Promise.all([
    listSubmoduleFiles(git, worktree),
    listSubmoduleChanges(git, worktree, ["--exclude-standard", ...ALWAYS_INSTALLED]),
  ]);
  return paths.flat().filter((path) => ![...foldersAbove(path), path].some((one) => installed.has(one)));
}

/** Submodules that someone else has checked out or filled, and a repository that took the place of the `.git` pointer. */
export async function listInnerRepositories(git: Git, worktree: Worktree): Promise<string[]> {
  const installed = new Set(await readInstalled(worktree));
  const submodules = (await listSubmoduleFiles(git, worktree)).filter(
    (path) => !installed.has(path) || existsSync(join(worktree.path, path, ".git")),
  );
  return (await hasOwnRepository(worktree.path)) ? [".git", ...submodules] : submodules;
}

/** Makes the files those of `commit`, keeping only what is ignored or installed. Save first. */
export async function resetFiles(git: Git, worktree: Worktree, commit: Sha): Promise<void> {
  const { run } = git.within(worktree);
  await updateNotes(worktree, { progress: undefined });
  const clean = ["clean", "-d", "--force", "--quiet", ...(await excludes(worktree))];
  // Before, for work that the commit would ignore. After, so that a file which it does not ignore cannot become work.
  await run(clean);
  await run(["read-tree", "--reset", "-u", commit]);
  await run(clean);
  await checkOutSubmodules(git, worktree);
  await detachAt(git, worktree, commit);
  await updateNotes(worktree, { start: commit });
}

/** Moves HEAD and the index, and leaves the files alone. */
export async function moveHead(git: Git, worktree: Worktree, commit: Sha): Promise<void> {
  await git.within(worktree).run(["read-tree", "--reset", commit]);
  await detachAt(git, worktree, commit);
}

/** Puts the given files back as they are in `tree`. */
export async function restoreFiles(git: Git, worktree: Worktree, tree: Sha, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const args = ["restore", `--source=${tree}`, "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await git.within(worktree).run(args, { input: fields(paths) });
}

/** If an agent or a person checked out a branch here, that branch stays where it is. */
async function detachAt(git: Git, worktree: Worktree, commit: Sha): Promise<void> {
  await git.within(worktree).run(["update-ref", "--no-deref", "HEAD", commit]);
  const mergeState = ["MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "AUTO_MERGE"];
  await Promise.all(mergeState.map((file) => rm(join(worktree.adminDir, file), { force: true })));
}

async function readInstalled(worktree: Worktree): Promise<string[]> {
  return (await readNotes(worktree))?.installed?.paths ?? [];
}

async function excludes(worktree: Worktree): Promise<string[]> {
  const { installed, copied = [] } = (await readNotes(worktree)) ?? {};
  return [...ALWAYS_INSTALLED, ...excludeLiterally([...(installed?.paths ?? []), ...copied])];
}

export function excludeLiterally(paths: string[]): string[] {
  return paths.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
}

function fields(paths: string[]): string {
  return paths.map((path) => `${path}\0`).join("");
}
