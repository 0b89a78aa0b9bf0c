import { existsSync } from "node:fs";
import { lstat, mkdir, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { BuilderRole, Millis, Sha } from "../core/model/basics.ts";
import {
  ifPresent,
  listFolder,
  parseState,
  readText,
  removeTree,
  stampedName,
  writeAtomically,
} from "./files.ts";
import type { Git } from "./git.ts";

export interface Worktree {
  name: string;
  path: string;
  /** Its own part of the git data: HEAD, the index, and the loop's notes. No agent can write there. */
  adminDir: string;
  scratch: string;
}

/** The task that last worked here, so that another can tell whether to go on with its work. */
export interface Progress {
  role: BuilderRole;
  /** The task's published head, if it had one. */
  head?: Sha;
  promptHash?: string;
  /** The commit that the loop made of its work. */
  committed?: Sha;
}

export interface Notes {
  createdAt: Millis;
  /** The published commit that the files were last reset to. Anything beyond it is work. */
  start?: Sha;
  /** It has held something other than the base, so nothing in it or in its scratch is trusted. */
  touched?: boolean;
  /** What installs created, and the inputs of the last one that succeeded. */
  installed?: { paths: string[]; key?: string };
  progress?: Progress;
  /** Files brought in by `copyFiles`, which are never work. */
  copied?: string[];
  /** The submodules that the loop has checked out, each with its commit, by path. */
  submodules?: Record<string, Sha>;
  /** When a temporary workspace ends. */
  expiresAt?: Millis;
  /** A person made, kept or adopted it. */
  permanent?: boolean;
  usedAt?: Millis;
  /** When a person was told that it is unused. */
  pointedOutAt?: Millis;
  stoppedAt?: Millis;
  /** What began the conversation of an agent that has no issue. */
  request?: string;
  /** What its agent waits to be told. */
  question?: string;
}

const NOTES_FILE = "repo-ai.json";

export function isWorkspaceName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,119}$/u.test(name) && !/\.\.|\.$|\.lock$|^HEAD$/.test(name);
}

export function placeOf({ checkout }: Git, name: string): Omit<Worktree, "adminDir"> {
  if (!isWorkspaceName(name)) {
    throw new LoopError("bad-workspace-name", `${JSON.stringify(name)} cannot name a workspace.`, {
      hint: "Use letters, digits, dots and dashes, such as `fix-login`.",
      usage: true,
    });
  }
  return {
    name,
    path: join(checkout.worktreesDir, name),
    scratch: join(checkout.worktreesDir, ".scratch", name),
  };
}

/** What the git data records of the loop's folder. No process is started, and no `.git` pointer is read. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const { worktreesDir } = git.checkout;
  const homes = [worktreesDir, await ifPresent(realpath(worktreesDir))];
  return (await listRecords(git))
    .filter(({ path }) => homes.includes(dirname(path)) && isWorkspaceName(basename(path)))
    .map(({ path, adminDir }) => ({ ...placeOf(git, basename(path)), adminDir }));
}

/** Every linked worktree of the repository, wherever it lies. */
export async function listRecords({ checkout }: Git): Promise<{ path: string; adminDir: string }[]> {
  const folder = join(checkout.gitDir, "worktrees");
  return Promise.all(
    (await listFolder(folder)).map(async (id) => {
      const adminDir = join(folder, id);
      return { path: dirname(resolve(adminDir, (await readText(join(adminDir, "gitdir"))) ?? "")), adminDir };
    }),
  );
}

export async function findWorktree(git: Git, name: string): Promise<Worktree | undefined> {
  return (await listWorktrees(git)).find((worktree) => worktree.name === name);
}

/**
 * Registers a detached worktree at `commit`, without checking anything out.
 *
 * `git worktree add` writes its records one file at a time, and other git commands die on reading them
 * half-made. Here they are written aside, in the layout of gitrepository-layout(5), and appear by one rename.
 */
export async function registerWorktree(git: Git, name: string, commit: Sha): Promise<Worktree> {
  const place = placeOf(git, name);
  const { gitDir } = git.checkout;
  const stamp = stampedName(Date.now());
  const draft = join(git.stateDir, "tmp", stamp);
  const worktree = { ...place, adminDir: join(gitDir, "worktrees", `repo-ai-${stamp}`) };
  await Promise.all(
    [draft, place.path, dirname(worktree.adminDir)].map((path) => mkdir(path, { recursive: true })),
  );
  await writeFile(join(draft, "commondir"), `${gitDir}\n`);
  await writeFile(join(draft, "gitdir"), `${join(await realpath(place.path), ".git")}\n`);
  // The reftable format keeps HEAD in a table, which only git can write.
  if (existsSync(join(gitDir, "reftable"))) await mkdir(join(draft, "reftable"));
  await writeFile(join(draft, "HEAD"), `${commit}\n`);
  await git.within({ path: place.path, adminDir: draft }).run(["update-ref", "--no-deref", "HEAD", commit]);
  await writeFile(join(draft, "commondir"), "../..\n");
  await writePointer(worktree);
  await rename(draft, worktree.adminDir);
  return worktree;
}

/** The loop never reads the pointer, but agents and people do. A `.git` folder in its place is left alone. */
export async function writePointer({ path, adminDir }: Worktree): Promise<void> {
  if (await hasOwnRepository(path)) return;
  const pointer = join(path, ".git");
  await rm(pointer, { force: true });
  await writeFile(pointer, `gitdir: ${adminDir}\n`, { flag: "wx" });
}

export async function hasOwnRepository(path: string): Promise<boolean> {
  return (await ifPresent(lstat(join(path, ".git"))))?.isDirectory() ?? false;
}

/** Git writes the index last, once every file is checked out. */
export function isWhole({ path, adminDir }: Worktree): boolean {
  return existsSync(path) && existsSync(join(adminDir, "index"));
}

/** The commits that a rebase has yet to apply are known only to its own records. */
export function isRebasing({ adminDir }: Worktree): boolean {
  return ["rebase-merge", "rebase-apply"].some((name) => existsSync(join(adminDir, name)));
}

/** Deletes without saving. The folder is first moved aside, so that a kill cannot leave half of it in use. */
export async function discardWorktree(git: Git, { path, adminDir, scratch }: Worktree): Promise<void> {
  const stamp = stampedName(Date.now());
  const files = join(git.checkout.worktreesDir, `.trash-${stamp}`);
  const records = join(git.stateDir, "tmp", stamp);
  await mkdir(dirname(records), { recursive: true });
  await ifPresent(rename(path, files));
  await ifPresent(rename(adminDir, records));
  await Promise.all([files, records, scratch].map(removeTree));
}

export async function readNotes({ adminDir }: Worktree): Promise<Notes | undefined> {
  return parseState<Notes>(await readText(join(adminDir, NOTES_FILE)));
}

export async function updateNotes(worktree: Worktree, change: Partial<Notes>): Promise<void> {
  const notes: Notes = { createdAt: Date.now(), ...(await readNotes(worktree)), ...change };
  await writeAtomically(join(worktree.adminDir, NOTES_FILE), JSON.stringify(notes));
}

/** Undefined when detached. Starts a process only for the reftable format, where HEAD is not a file. */
export async function readBranch(git: Git, { adminDir }: Worktree): Promise<string | undefined> {
  const head = existsSync(join(adminDir, "reftable"))
    ? (await git.within({ path: adminDir, adminDir }).attempt(["symbolic-ref", "--quiet", "HEAD"])).stdout
    : await readText(join(adminDir, "HEAD"));
  return /refs\/heads\/(.+)/.exec(head ?? "")?.[1];
}
