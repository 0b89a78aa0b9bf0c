import { realpath } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Sha } from "../core/model/basics.ts";
import { LOOP_IDENTITY } from "./commit.ts";
import { fetchCommits } from "./fetch.ts";
import { ifPresent } from "./files.ts";
import type { Git } from "./git.ts";
import { readTreeOf } from "./objects.ts";
import type { PrivatePart } from "./snapshots/private-part.ts";
import { readStaged, restoreStaged } from "./snapshots/staged.ts";
import { type Contents, moveHead, readContents, resetFiles } from "./working-files.ts";
import { isRebasing, listRecords, type Worktree } from "./worktree.ts";

/** A worktree or a branch of the user's. It is only ever read. */
export interface Source {
  name: string;
  path?: string;
  contents: Contents;
  staged?: PrivatePart["staged"];
}

/** A worktree's folder comes first, then a local branch, a remote-tracking one, and one that only origin has. */
export async function readSource(git: Git, given: string, cwd: string): Promise<Source> {
  const path = await ifPresent(realpath(resolve(cwd, given)));
  const adminDir = path && (await findRecords(git, path));
  if (path && adminDir) {
    const name = basename(path);
    const worktree = { name, path, adminDir, scratch: "" };
    const [contents, staged] = await Promise.all([readContents(git, worktree), readStaged(git, worktree)]);
    if (!contents.merging && !isRebasing(worktree)) return { name, path, contents, staged };
    throw new LoopError("merge-in-progress", `${path} is in the middle of a merge or a rebase.`, {
      hint: "Finish or abort it first.",
    });
  }
  const head = await findBranch(git, given);
  if (head) return { name: given, contents: { head, tree: await readTreeOf(git, head), nested: [] } };
  throw new LoopError("no-source", `${given} is neither a worktree nor a branch of this repository.`, {
    hint: "`git worktree list` and `git branch --all` show them.",
    usage: true,
  });
}

/** Gives a worktree the source's commits, files and index. It stays detached, so the user's branch never moves. */
export async function copySource(git: Git, worktree: Worktree, { contents, staged }: Source): Promise<void> {
  const { head, tree } = contents;
  const files = await git.run(["commit-tree", "--no-gpg-sign", "-m", "Adopt", tree], { env: LOOP_IDENTITY });
  await resetFiles(git, worktree, files);
  await moveHead(git, worktree, head);
  if (staged) await restoreStaged(git, worktree, staged);
}

async function findRecords(git: Git, path: string): Promise<string | undefined> {
  const { root, gitDir } = git.checkout;
  for (const record of [{ path: root, adminDir: gitDir }, ...(await listRecords(git))])
    if (path === (await ifPresent(realpath(record.path)))) return record.adminDir;
  return undefined;
}

async function findBranch(git: Git, branch: string): Promise<Sha | undefined> {
  const own = `refs/heads/${branch}`;
  if ((await git.attempt(["check-ref-format", own])).code !== 0) return undefined;
  for (const ref of [own, `refs/remotes/${branch}`]) {
    const { code, stdout } = await git.attempt(["show-ref", "--verify", "--hash", ref]);
    if (code === 0) return stdout.trim();
  }
  return (await fetchCommits(git, [own]))?.[0];
}
