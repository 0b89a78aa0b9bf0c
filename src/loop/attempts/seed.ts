import { LoopError } from "../../core/errors.ts";
import type { Item } from "../../core/item.ts";
import type { Sha } from "../../core/model/basics.ts";
import { listChangedFiles } from "../../git/diff.ts";
import { fetchBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { listSnapshots } from "../../git/saves.ts";
import type { Save } from "../../git/snapshots/model.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { readMergeHead } from "../../git/working-files.ts";
import { isRebasing, readNotes, type Worktree } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import { screenCommits } from "../task/screen-commits.ts";
import { catchUp, renderDivergence } from "../workspaces/catch-up.ts";
import { putOnShelf } from "./shelve.ts";

/** A snapshot of the workspace's work, if it has any. `item` is absent when no job is under way. */
export async function takeSeed(
  git: Git,
  worktree: Worktree,
  item: Item | undefined,
): Promise<Save | undefined> {
  if (isRebasing(worktree) || (await readMergeHead(worktree)))
    throw unforkable(
      `${worktree.name} is in the middle of a merge or a rebase.`,
      "Finish or abort it first.",
    );
  // What was built on the branch of a job that is over is no start for a new one.
  if (!item && (await readNotes(worktree))?.progress?.head) return undefined;
  if (item && !(await catchUp(git, worktree, item)))
    throw unforkable(`${worktree.name} is behind its branch.`, renderDivergence(item));
  const save = await takeSnapshot(git, worktree, "fork");
  return save.notes.unchanged ? undefined : save;
}

/** The unpublished files that are not as an agent left them. Nobody has offered those for publishing yet. */
export async function listHandEdits(
  git: Git,
  { workspace, commit, notes }: Save,
  base: Sha,
): Promise<string[]> {
  const changedSince = async (from: Sha) =>
    (await listChangedFiles(git, from, commit)).flatMap(({ path, after }) => (after ? path : []));
  const unpublished = await changedSince(notes.start ?? base);
  const agents = (await listSnapshots(git, workspace)).find(({ cause }) => cause === "task");
  const edited = new Set(agents ? await changedSince(agents.commit) : unpublished);
  return unpublished.filter((path) => edited.has(path));
}

/** Scans it, and puts it where whoever runs an attempt can fetch it. */
export async function shareSeed(
  loop: LocalLoop,
  save: Save,
  published: Sha[],
  secrets: string[],
): Promise<Sha> {
  const problem =
    (await screenCommits(loop.git, save.commit, published, secrets))?.detail ??
    (await putOnShelf(loop, save.commit));
  if (!problem) return save.commit;
  throw unforkable(
    `The files of ${save.workspace} cannot be shared with the attempts:\n${problem}`,
    `Correct them, or run \`repo-ai workspace rm ${save.workspace}\` to fork from what is published.`,
  );
}

export async function fetchPublished(git: Git, item: Item | undefined): Promise<[base: Sha, ...Sha[]]> {
  const change = item?.job.change;
  const heads = change ? [change.head] : [];
  return [await fetchBase(git, change?.base ?? "HEAD", heads), ...heads];
}

function unforkable(message: string, hint: string): LoopError {
  return new LoopError("unforkable", message, { hint });
}
