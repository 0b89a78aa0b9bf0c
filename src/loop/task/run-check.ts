import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Sha } from "../../core/model/basics.ts";
import type { CheckStep } from "../../core/model/checks.ts";
import { asCommitted } from "../../git/as-committed.ts";
import { listChangedFiles } from "../../git/diff.ts";
import { findMergeBase } from "../../git/fetch.ts";
import { listSubmoduleWork, readContents } from "../../git/working-files.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Attempt } from "./attempt.ts";
import { type CommandFailure, runCommand } from "./command-failure.ts";
import { installDependencies } from "./dependencies/install.ts";
import type { Prepared } from "./prepare.ts";

/** Runs one command in the worktree as a check. Undefined means that it passed. */
export async function installAndCheck(
  attempt: Attempt,
  worktree: Worktree,
  command: string,
): Promise<CommandFailure | undefined> {
  return (
    (await installDependencies(attempt.bench, worktree, attempt)) ??
    whileChecking(attempt, worktree, () => runStep(attempt, worktree, { run: command }))
  );
}

export function runStep(
  attempt: Attempt,
  worktree: Worktree,
  { run, timeoutMinutes }: Pick<CheckStep, "run" | "timeoutMinutes">,
): Promise<CommandFailure | undefined> {
  return runCommand(attempt.bench, worktree, { purpose: "check", command: run, timeoutMinutes }, attempt);
}

/** Files that checks create, such as reports, last until `check` ends and are not work. Their edits are. */
export async function whileChecking<T>(
  { bench: { git } }: Attempt,
  worktree: Worktree,
  check: () => Promise<T>,
): Promise<T> {
  const inSubmodules = new Set(await listSubmoduleWork(git, worktree));
  return asCommitted(git, worktree, async (before) => {
    try {
      return await check();
    } finally {
      const changes = await listChangedFiles(git, before.tree, (await readContents(git, worktree)).tree);
      const created = [
        ...changes.filter((file) => !file.before).map(({ path }) => path),
        ...(await listSubmoduleWork(git, worktree)).filter((path) => !inSubmodules.has(path)),
      ];
      await Promise.all(
        created.map((path) => rm(join(worktree.path, path), { recursive: true, force: true })),
      );
    }
  });
}

/** The commit of the base that the work is built on. */
export async function findOwnBase({ bench }: Attempt, { start, merging, baseHead }: Prepared): Promise<Sha> {
  return merging ?? (await findMergeBase(bench.git, baseHead, start)) ?? baseHead;
}
