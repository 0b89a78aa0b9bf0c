import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import { cutStart, LIMITS } from "../../core/text.ts";
import { fetchBase } from "../../git/fetch.ts";
import { openWorktree } from "../../git/open-worktree.ts";
import { readHead } from "../../git/working-files.ts";
import { switchToOwnBranch } from "../../git/workspaces.ts";
import { placeOf, readBranch, readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import { withDenials } from "./attempt.ts";
import type { Controls, Workshop } from "./bench.ts";
import type { CommandFailure } from "./command-failure.ts";
import { installDependencies } from "./dependencies/install.ts";

export interface AddedWorkspace {
  name: string;
  path: string;
  /** Absent when the name is that of one of the loop's own workspaces, which stay detached. */
  branch?: string;
  /** False when it was there already. */
  created: boolean;
}

interface Making extends Partial<Controls> {
  /** Origin's default branch, unless given. */
  base?: string;
  /** The head of the base, if it has just been fetched. */
  baseHead?: Sha;
  /** Commits to fetch with it. */
  also?: Sha[];
  /** Takes a new worktree from the base to where it is wanted. By default, to a branch of its own name. */
  arrive?(worktree: Worktree): Promise<void>;
  /** Takes the place of the error when dependencies cannot be installed. */
  onInstallFailure?(problem: string): void;
}

/** Makes a ready worktree for a person. One that is there already keeps its files. */
export async function addWorkspace(
  workshop: Workshop,
  slug: string,
  making: Making = {},
): Promise<AddedWorkspace> {
  const { git } = workshop;
  const { base = "HEAD", signal = new AbortController().signal, onActivity = () => {} } = making;
  const { arrive = (worktree) => switchToOwnBranch(git, worktree), onInstallFailure = refuse } = making;
  const { name, path } = placeOf(git, slug);
  const baseHead = making.baseHead ?? (await fetchBase(git, base, making.also, signal));
  const worktree = await openWorktree(git, name, baseHead);
  const created = !(await readNotes(worktree))?.touched;
  const install = () => installDependencies(workshop, worktree, { signal, onActivity });

  const baseFailure = created ? await install() : undefined;
  if (created) {
    // First, so that whatever arrives is never taken for the base, whose install gets credentials.
    await updateNotes(worktree, { touched: true });
    await arrive(worktree);
  }
  // What has arrived may have other dependencies than the base.
  const isBase = created && !making.arrive && (await readHead(git, worktree)) === baseHead;
  const failure = baseFailure ?? (isBase ? undefined : await install());
  if (failure) onInstallFailure(renderInstallFailure(failure, path));
  return { name, path, branch: await readBranch(git, worktree), created };
}

export function renderInstallFailure({ command, output, denials }: CommandFailure, path: string): string {
  return withDenials(
    `\`${command}\` failed in ${path}:\n${cutStart(output.trim(), LIMITS.finding)}`,
    denials,
  );
}

function refuse(problem: string): never {
  throw new LoopError("install-failed", problem, {
    hint: 'The worktree is there. Install by hand, or correct "installCommand" in .repo-ai.json.',
  });
}
