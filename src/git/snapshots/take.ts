import { existsSync } from "node:fs";
import { access, constants, lstat } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import { LOOP_IDENTITY } from "../commit.ts";
import { stampedName } from "../files.ts";
import type { Git } from "../git.ts";
import { hasCommit, readTreeOf } from "../objects.ts";
import { type Contents, readContents } from "../working-files.ts";
import { isWhole, readBranch, readNotes, type Worktree } from "../worktree.ts";
import { listFilteredFiles } from "./filtered.ts";
import { type Cause, SAVES, type Save, type SaveNotes, STAGED } from "./model.ts";
import { listConversationFiles, listUnfollowedFiles } from "./private-files.ts";
import { type Location, writePrivatePart } from "./private-part.ts";
import { readStaged } from "./staged.ts";

/** Nothing is deleted after a task, so its snapshot need not copy a large build each time. */
const AFTER_TASK = { files: 1000, bytes: 50 * 1024 * 1024 };

/** These are followed by the deletion of ignored files. */
const BEFORE_DELETION: Cause[] = ["rm", "gc", "expiry", "clean-up"];

let lastSavedAt = 0;

/** Records a workspace as it is, and changes nothing in it. */
export async function takeSnapshot(
  git: Git,
  worktree: Worktree,
  cause: Cause,
  given: { contents?: Contents; message?: string } = {},
): Promise<Save> {
  const whole = isWhole(worktree);
  const listing = whole ? listUnfollowedFiles(git, worktree) : Promise.resolve([]);
  const [contents, unfollowed, staged, conversation, known, branch] = await Promise.all([
    given.contents ?? (existsSync(worktree.path) ? readContents(git, worktree) : readCommits(git, worktree)),
    cause === "task" ? listing.catch(() => []) : listing,
    whole ? readStaged(git, worktree) : undefined,
    listConversationFiles(worktree),
    readNotes(worktree),
    readBranch(git, worktree),
  ]);
  if (!contents) {
    throw new LoopError("no-workspace", `Nothing is left of ${worktree.name}.`, {
      hint: `\`repo-ai workspace snapshots ${worktree.name}\` lists what can be restored.`,
    });
  }
  const { head, merging, tree } = contents;
  const inTree = new Set(contents.edited);
  const outside = [
    ...(await listFilteredFiles(git, worktree, contents)),
    ...unfollowed.filter((path) => !inTree.has(path)),
  ];
  if (BEFORE_DELETION.includes(cause)) requireReadableNames(worktree, outside);
  const files = cause === "task" ? await chooseAffordable(worktree, outside) : outside;

  // Snapshots are ordered by this, so no two of one process share it.
  lastSavedAt = Date.now() === lastSavedAt ? lastSavedAt + 1 : Date.now();
  const savedAt = lastSavedAt;
  const id = `${worktree.name}/${stampedName(savedAt)}`;
  const parents = merging ? [head, merging] : [head];
  const { start, progress, installed, copied = [], permanent, request, question } = known ?? {};
  const unchanged = head === start && tree === (await readTreeOf(git, head));
  const notes: SaveNotes = {
    start,
    progress,
    branch,
    cause,
    message: given.message,
    unchanged,
    privateId: id,
  };
  const locations = [
    ...files.map((path): Location => ({ area: "path", path })),
    ...conversation.map((path): Location => ({ area: "scratch", path })),
  ];
  const [commit] = await Promise.all([
    git.run(["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree], {
      env: LOOP_IDENTITY,
      input: `Save ${worktree.name}\n\n${JSON.stringify(notes)}\n`,
    }),
    writePrivatePart(git, id, worktree, {
      locations,
      staged,
      installed: installed?.paths ?? [],
      copied,
      permanent,
      request,
      question,
    }),
  ]);
  // The refs come last, so a snapshot that is listed is whole.
  const input = `${staged ? `create ${STAGED}${id} ${staged.tree}\n` : ""}create ${SAVES}${id} ${commit}\n`;
  await git.run(["update-ref", "--stdin"], { input });
  return { id, ref: SAVES + id, workspace: worktree.name, savedAt, commit, tree, parents, cause, notes };
}

/** A worktree whose folder is gone may still have commits that only its HEAD knows of. */
export async function readCommits(git: Git, worktree: Worktree): Promise<Contents | undefined> {
  const records = git.within({ ...worktree, path: worktree.adminDir });
  const head = (await records.attempt(["rev-parse", "--verify", "HEAD"])).stdout.trim();
  return (await hasCommit(git, head)) ? { head, tree: await readTreeOf(git, head), nested: [] } : undefined;
}

/** Decoding puts U+FFFD in place of bytes that are no UTF-8, and the name then leads nowhere. */
function requireReadableNames(worktree: Worktree, paths: string[]): void {
  const garbled = paths.find((path) => path.includes("\uFFFD") && !existsSync(join(worktree.path, path)));
  if (!garbled) return;
  throw new LoopError(
    "workspace-kept",
    `${garbled} in ${worktree.name} cannot be saved: its name is not UTF-8.`,
    {
      hint: "Rename or delete it. Nothing was removed.",
    },
  );
}

/** Files near the top come first, as that is where settings such as `.env` are. */
async function chooseAffordable(worktree: Worktree, paths: string[]): Promise<string[]> {
  const depthOf = (path: string) => path.split("/").length;
  const chosen: string[] = [];
  let room = AFTER_TASK.bytes;
  for (const path of paths.toSorted((a, b) => depthOf(a) - depthOf(b)).slice(0, AFTER_TASK.files)) {
    const file = join(worktree.path, path);
    const stats = await lstat(file).catch(() => undefined);
    const size = stats?.size ?? 0;
    const isClosed = stats?.isFile() && (await access(file, constants.R_OK).catch(() => true));
    if (size > room || isClosed) continue;
    room -= size;
    chosen.push(path);
  }
  return chosen;
}
