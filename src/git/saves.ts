import type { Millis, Sha } from "../core/model/basics.ts";
import { DAY } from "../core/time.ts";
import { listFolder, parseState, removeTree, stampOf } from "./files.ts";
import type { Git } from "./git.ts";
import { readObjects, readTreeOf } from "./objects.ts";
import { type Cause, privateFolder, SAVES, type Save, type SaveNotes, STAGED } from "./snapshots/model.ts";
import { readPrivateHash } from "./snapshots/private-part.ts";
import { takeSnapshot } from "./snapshots/take.ts";
import type { Contents } from "./working-files.ts";
import type { Worktree } from "./worktree.ts";

export type { Save, SaveNotes };

export const SAVES_KEPT_FOR = 30 * DAY;

/** Newest first. A damaged one is listed too, and hides no other. */
export async function listSnapshots(git: Git, workspace = ""): Promise<Save[]> {
  const output = await git.run(["for-each-ref", "--format=%(objectname) %(refname)", SAVES + workspace]);
  const refs = [...output.matchAll(/^(\w+) (.+)$/gm)].map(([, commit = "", ref = ""]) => ({ commit, ref }));
  const texts = await readSoundObjects(
    git,
    refs.map(({ commit }) => commit),
  );
  return refs
    .map(({ commit, ref }) => parseSave(ref, commit, texts.get(commit) ?? ""))
    .toSorted((a, b) => b.savedAt - a.savedAt);
}

/** The snapshots that hold commits or edits, newest first. */
export async function listSaves(git: Git, workspace = ""): Promise<Save[]> {
  return (await listSnapshots(git, workspace)).filter(({ notes }) => !notes.unchanged);
}

/** Takes one of the loop's own snapshots. Returns it if it holds commits or edits. */
export async function saveWork(
  git: Git,
  worktree: Worktree,
  contents?: Contents,
  cause: Cause = "task",
): Promise<Save | undefined> {
  const save = await takeSnapshot(git, worktree, cause, { contents });
  // A repair may be part of a restore, whose snapshot must stay.
  if (cause !== "repair") await dropRepeats(git, save);
  return save.notes.unchanged ? undefined : save;
}

/** A snapshot replaces the same one from an earlier task, which so gets the full time anew. */
export async function dropRepeats(git: Git, save: Save): Promise<void> {
  const hash = await readPrivateHash(git, save);
  const repeats: Save[] = [];
  for (const other of await listSnapshots(git, save.workspace)) {
    const isRoutine = other.id !== save.id && ["task", "reset"].includes(other.cause ?? "task");
    if (!isRoutine || other.tree !== save.tree || other.parents.join() !== save.parents.join()) continue;
    if (((await readPrivateHash(git, other)) ?? hash) === hash) repeats.push(other);
  }
  await deleteSaves(git, repeats);
}

export async function holdsWork(
  git: Git,
  { head, tree }: Contents,
  start: Sha | undefined,
): Promise<boolean> {
  return head !== start || tree !== (await readTreeOf(git, head));
}

/** For a commit that is not filed under a ref yet. */
export async function readSaveNotes(git: Git, { commit }: Pick<Save, "commit">): Promise<SaveNotes> {
  return parseNotes(await git.run(["cat-file", "commit", commit]));
}

function isExpired({ savedAt }: Pick<Save, "savedAt">, now: Millis): boolean {
  return now - savedAt > SAVES_KEPT_FOR;
}

export async function pruneSaves(git: Git, now: Millis): Promise<void> {
  const saves = await listSnapshots(git);
  await deleteSaves(
    git,
    saves.filter((save) => isExpired(save, now)),
  );
  // A kill between a snapshot's files and its ref leaves the files.
  const ids = new Set(saves.map(({ id }) => id));
  for (const workspace of await listFolder(privateFolder(git))) {
    for (const stamp of await listFolder(privateFolder(git, workspace))) {
      const id = `${workspace}/${stamp}`;
      if (!ids.has(id) && isExpired({ savedAt: stampOf(id) }, now)) await removeTree(privateFolder(git, id));
    }
  }
}

/** A snapshot that could not be deleted is only kept for longer. */
async function deleteSaves(git: Git, saves: Save[]): Promise<void> {
  if (saves.length === 0) return;
  const input = saves.map(({ id }) => `delete ${SAVES}${id}\ndelete ${STAGED}${id}\n`).join("");
  if ((await git.attempt(["update-ref", "--stdin"], { input })).code !== 0) return;
  for (const { id } of saves) await removeTree(privateFolder(git, id));
}

/** One damaged object fails a whole batch, so the list is halved until it is found. */
async function readSoundObjects(git: Git, objects: Sha[]): Promise<Map<Sha, string>> {
  return readObjects(git, objects).catch(async () => {
    const half = objects.length >> 1;
    const halves = half > 0 ? [objects.slice(0, half), objects.slice(half)] : [];
    const read = await Promise.all(halves.map((some) => readSoundObjects(git, some)));
    return new Map(read.flatMap((texts) => [...texts]));
  });
}

function parseNotes(text: string): SaveNotes {
  return parseState<SaveNotes>(text.trimEnd().split("\n").at(-1)) ?? {};
}

function parseSave(ref: string, commit: Sha, text: string): Save {
  const id = ref.slice(SAVES.length);
  const [header = ""] = text.split("\n\n");
  const notes = parseNotes(text);
  return {
    id,
    ref,
    workspace: id.split("/")[0] ?? "",
    savedAt: stampOf(id),
    commit,
    tree: /^tree (\w+)/.exec(header)?.[1] ?? "",
    parents: header.match(/(?<=^parent )\w+/gm) ?? [],
    cause: notes.cause,
    notes,
  };
}
