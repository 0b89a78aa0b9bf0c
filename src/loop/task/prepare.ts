import type { BuilderRole, Sha } from "../../core/model/basics.ts";
import type { Outcome } from "../../core/model/task.ts";
import { type Conflict, listConflicts, startMerge } from "../../git/merge.ts";
import { holdsWork, saveWork } from "../../git/saves.ts";
import { checkOutSubmodules } from "../../git/submodules.ts";
import { moveHead, readContents, readMergeHead, resetFiles } from "../../git/working-files.ts";
import { removeWorkspace } from "../../git/workspaces.ts";
import { type Notes, type Progress, readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import type { Attempt } from "./attempt.ts";
import { type CommandFailure, renderFailure } from "./command-failure.ts";
import { installDependencies } from "./dependencies/install.ts";
import { couldNotRun, isOutage } from "./obstacle.ts";
import { screenCommits } from "./screen-commits.ts";

interface Place {
  role: BuilderRole;
  worktree: Worktree;
  baseHead: Sha;
}

/** A worktree that is ready for an agent. */
export interface Prepared extends Place {
  /** The published commit that the work builds on. */
  start: Sha;
  /** The same role has worked on this before, so there is a conversation to go on with. */
  earlier?: Progress;
  /** The worktree holds work that an earlier task left unpublished. */
  continued: boolean;
  /** Why that work could not be published. */
  refusal?: string;
  /** For a conflict resolver: the commit being merged in, and what did not merge. */
  merging?: Sha;
  conflicts?: Conflict[];
  installFailure?: CommandFailure;
}

export async function prepare(attempt: Attempt, place: Place): Promise<Prepared | Outcome> {
  const { bench, task } = attempt;
  const { role, worktree, baseHead } = place;
  const notes = await readNotes(worktree);
  const progress = notes?.progress?.head === task.head ? notes?.progress : undefined;
  const continued = !!progress && (await canContinue(attempt, place, progress));
  const start = (continued && notes?.start) || task.head || baseHead;
  const merges = role === "resolve-conflicts";

  const isNew = !notes?.touched;
  const baseFailure = isNew ? await installOnBase(attempt, place, notes) : undefined;
  if (baseFailure && start === baseHead) return giveUp(attempt, baseFailure);
  await updateNotes(worktree, { touched: true });
  const isReady = isNew && start === baseHead;

  const refusal = continued ? await unwindCommits(attempt, place, start, progress) : undefined;
  if (!continued && !isReady) await startOver(attempt, worktree, start);
  if (!continued && merges) {
    await startMerge(bench.git, worktree, baseHead);
    await checkOutSubmodules(bench.git, worktree);
  }
  const resumes = progress?.role === role && progress.promptHash && (continued || !merges);
  const earlier = resumes ? progress : undefined;
  await updateNotes(worktree, { progress: { role, head: task.head, promptHash: earlier?.promptHash } });

  const conflicts = merges ? await listConflicts(bench.git, worktree) : undefined;
  // A lock file may be among the conflicts. The install then follows the agent, before the check.
  const skipsInstall = isReady || !!conflicts?.length;
  const installFailure = skipsInstall ? undefined : await installDependencies(bench, worktree, attempt);
  if (installFailure && !continued && (baseFailure || start === baseHead)) {
    // It holds no work, and only a new worktree's install gets the user's registry credentials.
    await removeWorkspace(bench.git, worktree.name);
    return baseFailure ? giveUp(attempt, baseFailure) : postpone(attempt, installFailure);
  }
  const merging = merges ? await readMergeHead(worktree) : undefined;
  return { ...place, start, earlier, continued, refusal, merging, conflicts, installFailure };
}

export async function recordProgress(worktree: Worktree, change: Partial<Progress>): Promise<void> {
  const progress = (await readNotes(worktree))?.progress;
  if (progress) await updateNotes(worktree, { progress: { ...progress, ...change } });
}

/** Every worktree begins as the base, because only an install of the base may be trusted and shared. */
async function installOnBase(attempt: Attempt, { worktree, baseHead }: Place, notes: Notes | undefined) {
  if (notes?.start !== baseHead || notes.installed) await startOver(attempt, worktree, baseHead);
  return installDependencies(attempt.bench, worktree, attempt);
}

/** A merge in progress is for a conflict resolver alone, and a resolver goes on with nothing else. */
async function canContinue(
  { bench }: Attempt,
  { role, worktree }: Place,
  progress: Progress,
): Promise<boolean> {
  const [contents, notes] = await Promise.all([readContents(bench.git, worktree), readNotes(worktree)]);
  if ([role, progress.role].includes("resolve-conflicts"))
    return role === progress.role && !!contents.merging;
  return contents.nested.length > 0 || holdsWork(bench.git, contents, notes?.start);
}

async function startOver({ bench: { git } }: Attempt, worktree: Worktree, commit: Sha): Promise<void> {
  await saveWork(git, worktree, undefined, "reset");
  await resetFiles(git, worktree, commit);
}

/**
 * Turns unpublished commits back into edits: the loop's own, which it will make again, or all of them when
 * they could not be published. Deleting a secret in a further commit would leave it in the history.
 */
async function unwindCommits(
  { bench: { git }, secrets }: Attempt,
  { worktree, baseHead }: Place,
  start: Sha,
  progress: Progress | undefined,
): Promise<string | undefined> {
  const contents = await readContents(git, worktree);
  if (contents.head === start) return undefined;
  const refusal = await screenCommits(git, contents.head, [start, baseHead], secrets);
  if (!refusal && contents.head !== progress?.committed) return undefined;
  await saveWork(git, worktree, contents, "reset");
  await moveHead(git, worktree, refusal ? start : `${contents.head}^`);
  return refusal?.detail;
}

/** For an install that failed with all that it may be given. */
async function giveUp(attempt: Attempt, failure: CommandFailure): Promise<Outcome> {
  if (!couldNotRun(failure)) return postpone(attempt, failure);
  return attempt.stop("install-failed", await renderBaseFailure(attempt, failure));
}

async function postpone(attempt: Attempt, failure: CommandFailure): Promise<Outcome> {
  const detail = await renderBaseFailure(attempt, failure);
  return { kind: "postponed", detail, ...(!isOutage(failure) && { ifItLasts: "install-failed" }) };
}

async function renderBaseFailure(attempt: Attempt, failure: CommandFailure): Promise<string> {
  const { brief } = await renderFailure(attempt, failure);
  return `Dependencies cannot be installed on ${attempt.task.base} itself. ${brief}`;
}
