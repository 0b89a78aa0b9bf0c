import { LoopError } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import { importBundle } from "../../git/bundle.ts";
import type { Git } from "../../git/git.ts";
import { hasCommit } from "../../git/objects.ts";
import { deleteRemoteSaves, listRemoteSaves, pushRemoteSave } from "../../git/remote-saves.ts";
import { readSaveNotes, SAVES_KEPT_FOR } from "../../git/saves.ts";
import { screenCommits } from "../task/screen-commits.ts";
import type { Runner } from "./open-runner.ts";

/** Stores an agent job's save on the remote. It is bundled anew, so only what was scanned is pushed. */
export async function keepWork(
  { loop: { git, github } }: Runner,
  { bundle, branch, published }: { bundle: string; branch: string; published: Sha[] },
): Promise<void> {
  const save = await importBundle(git, bundle);
  await vetSave(git, save, published, await github.secrets());
  await pushRemoteSave(git, { save, published, branch, now: github.now() });
}

/** Throws unless a save that anyone may have written is fit to pass on. */
export async function vetSave(git: Git, save: Sha, published: Sha[], secrets: string[]): Promise<void> {
  const refusal = await screenCommits(git, save, published, secrets);
  const problem = refusal?.detail ?? (!(await hasSoundNotes(git, save)) && "its notes are not the loop's");
  if (!problem) return;
  throw new LoopError("bad-save", `The save was refused: ${problem}`, { hint: "Read the agent job's log." });
}

/** Deletes the saves of branches whose work has just been published, and old ones that no job waits on. */
export async function pruneKeptWork({ loop }: Runner, published: string[]): Promise<void> {
  const { git, github, ledger } = loop;
  const live = Object.values(ledger.last().jobs).flatMap(({ branch, end }) => (end ? [] : branch));
  const spent = (await listRemoteSaves(git)).filter(
    ({ branch, savedAt }) =>
      published.includes(branch) || (!live.includes(branch) && github.now() - savedAt > SAVES_KEPT_FOR),
  );
  await deleteRemoteSaves(git, spent);
}

/** A later agent job hands these to git, outside the sandbox. */
async function hasSoundNotes(git: Git, commit: Sha): Promise<boolean> {
  const { start, branch } = await readSaveNotes(git, { commit });
  return branch === undefined && typeof start === "string" && hasCommit(git, start);
}
