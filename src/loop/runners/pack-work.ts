import type { Sha } from "../../core/model/basics.ts";
import type { Outcome, Task } from "../../core/model/task.ts";
import { writeBundle } from "../../git/bundle.ts";
import { flattenSave } from "../../git/carried-saves.ts";
import { listNewFiles } from "../../git/diff.ts";
import { recallBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { listSaves, readSaveNotes, type Save } from "../../git/saves.ts";
import { packGallery } from "../evidence/carry-gallery.ts";
import { screenCommits } from "../task/screen-commits.ts";
import { redact } from "../task/secrets.ts";
import type { ResultFile } from "./artifacts.ts";

interface Finished {
  task: Task;
  outcome: Outcome;
  secrets: string[];
  /** The receiver will take the commit from a save that holds it, so it needs no bundle of its own then. */
  inSave?: boolean;
}

/** Bundles a builder's commit, its screenshots and its save, as far as they may be seen. Returns the outcome to report. */
export async function packWork(
  git: Git,
  { task, outcome: given, secrets, inSave }: Finished,
  place: (file: ResultFile) => Promise<string>,
): Promise<Outcome> {
  const [save] = await listSaves(git, task.workspace);
  if (!save && given.kind !== "built") return given;
  const published = [await recallBase(git, task.base), ...(task.head ? [task.head] : [])];
  const screen = (commit: Sha) => screenCommits(git, commit, published, secrets);

  const asSaved = save && (await screen(save.commit));

  let outcome = given;
  if (given.kind === "built") {
    // A save is screened with its history.
    const isHeld = !asSaved && save?.parents[0] === given.work.commit;
    const refusal = isHeld ? undefined : await screen(given.work.commit);
    if (refusal) outcome = { kind: "stopped", ...refusal };
    else {
      if (!(isHeld && inSave))
        await writeBundle(git, await place("work.bundle"), given.work.commit, published);
      // The images of approved work were taken by an earlier task, and went with that one.
      if (given.work.commit !== task.approvedWork?.commit)
        outcome = {
          ...given,
          work: await packGallery(git, given.work, secrets, () => place("gallery.bundle")),
        };
    }
  }
  if (!save) return outcome;

  const leaks = asSaved?.reason === "secret-found";
  const commit = leaks ? await redactSave(git, save, secrets) : save.commit;
  const refusal = leaks ? await screen(commit) : asSaved;
  if (refusal) return withNote(outcome, `The work could not be kept beyond its runner:\n${refusal.detail}`);
  await writeBundle(git, await place("save.bundle"), commit, published);
  return leaks ? withNote(outcome, "In the work that is kept, each secret reads `[redacted]`.") : outcome;
}

async function redactSave(git: Git, save: Save, secrets: string[]): Promise<Sha> {
  const { start, progress } = await readSaveNotes(git, save);
  if (!start) return save.commit;
  const changed = await listNewFiles(git, save.commit, [start, ...save.parents.slice(1)]);
  const files = changed.flatMap(({ after }) => after ?? []);
  return flattenSave(git, { save, notes: { start, progress }, files }, async (text) => {
    const redacted = await redact(text, secrets);
    return redacted === text ? undefined : redacted;
  });
}

/** The note goes first, since a long detail is cut at its end. */
function withNote(outcome: Outcome, note: string): Outcome {
  return "detail" in outcome ? { ...outcome, detail: `${note}\n\n${outcome.detail}` } : outcome;
}
