import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Sha } from "../core/model/basics.ts";
import { readText, removeTree, stampedName } from "./files.ts";
import { type Git, isAccessDenied, ORIGIN } from "./git.ts";
import type { Exit, RunOptions } from "./process.ts";

const FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-prune",
  "--no-recurse-submodules",
  "--write-fetch-head",
];
const NOT_ON_REMOTE = /couldn't find remote ref|not our ref|unadvertised object/;

/**
 * Fetches full ref names or commit ids, and returns their commits in the same order, or undefined when
 * the remote lacks any of them.
 *
 * Each fetch runs in a git folder of its own that shares all but FETCH_HEAD with the repository. So it
 * takes no lock, and learns exactly what the remote said to it, however many others run beside it.
 */
export async function fetchCommits(
  git: Git,
  wanted: string[],
  options: RunOptions & { flags?: string[] } = {},
): Promise<Sha[] | undefined> {
  const gitDir = join(git.stateDir, "tmp", stampedName(Date.now()));
  const sources = [...new Set(wanted)];
  try {
    await mkdir(gitDir, { recursive: true });
    await writeFile(join(gitDir, "HEAD"), "ref: refs/ai-loop/unborn\n");
    await writeFile(join(gitDir, "commondir"), `${git.checkout.gitDir}\n`);
    const args = [...FETCH, ...(options.flags ?? []), "--", ORIGIN, ...sources];
    const exit = await git.contact(args, { ...options, gitDir });
    if (exit.code !== 0 && NOT_ON_REMOTE.test(exit.stderr)) return undefined;
    const fetched = (await readText(join(gitDir, "FETCH_HEAD")))?.match(/^[0-9a-f]+(?=\t)/gm) ?? [];
    if (exit.code !== 0 || fetched.length !== sources.length) throw fetchFailed(exit);
    return wanted.flatMap((source) => fetched[sources.indexOf(source)] ?? []);
  } finally {
    await removeTree(gitDir);
  }
}

/** Fetches a branch (`HEAD` for the default one) and, in the same trip, the given commits. Returns its head. */
export async function fetchBase(
  git: Git,
  base: string,
  also: Sha[] = [],
  signal?: AbortSignal,
): Promise<Sha> {
  const ref = base === "HEAD" ? base : `refs/heads/${base}`;
  const [head] = (await fetchCommits(git, [ref, ...also], { signal })) ?? [];
  if (!head) {
    throw new LoopError("not-on-remote", `origin does not have ${[base, ...also].join(" or ")}.`, {
      hint: "It was deleted or rewritten just now, or the repository is empty.",
      temporary: true,
    });
  }
  await rememberBase(git, base, head);
  return head;
}

/** The head of the branch as it was last fetched. It is fetched now if it never was. */
export async function recallBase(git: Git, base: string): Promise<Sha> {
  const { code, stdout } = await git.attempt(["rev-parse", "--quiet", "--verify", baseRef(base)]);
  return code === 0 ? stdout.trim() : fetchBase(git, base);
}

const baseRef = (base: string) => `refs/ai-loop/bases/${encodeURIComponent(base)}`;

/** It keeps the next fetch small. It does not matter who wins a race to write it. */
export async function rememberBase(git: Git, base: string, head: Sha): Promise<void> {
  // It has seldom moved, and reading a loose ref starts no process.
  if ((await readText(join(git.checkout.gitDir, baseRef(base))).catch(() => ""))?.trim() === head) return;
  await git.attempt(["update-ref", baseRef(base), head]);
}

/** Where a commit left its base. A shallow clone is deepened if that lies beyond its history. */
export async function findMergeBase(git: Git, baseHead: Sha, head: Sha): Promise<Sha | undefined> {
  const find = async () => (await git.attempt(["merge-base", baseHead, head])).stdout.trim() || undefined;
  const found = await find();
  if (found || !existsSync(join(git.checkout.gitDir, "shallow"))) return found;
  await fetchCommits(git, [baseHead], { flags: ["--unshallow"] });
  return find();
}

function fetchFailed(exit: Exit): LoopError {
  if (isAccessDenied(exit)) {
    return new LoopError("git-denied", `origin turned the token down: ${exit.stderr}`, {
      hint: "Give the token read and write access to the repository's contents.",
    });
  }
  return new LoopError("git-unreachable", `Could not fetch from origin: ${exit.stderr}`, {
    hint: "Check the network. A running loop tries again by itself.",
    temporary: true,
  });
}
