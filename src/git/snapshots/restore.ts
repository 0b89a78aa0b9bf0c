import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import { removeTree } from "../files.ts";
import type { Git } from "../git.ts";
import { readBranchHead } from "../objects.ts";
import { openWorktree } from "../open-worktree.ts";
import { moveHead, resetFiles } from "../working-files.ts";
import {
  findWorktree,
  isRebasing,
  isWhole,
  placeOf,
  readBranch,
  readNotes,
  updateNotes,
  type Worktree,
} from "../worktree.ts";
import type { Save } from "./model.ts";
import { listConversationRoots } from "./private-files.ts";
import { type PrivatePart, unpackPrivatePart } from "./private-part.ts";
import { restoreStaged } from "./staged.ts";
import { takeSnapshot } from "./take.ts";
import { verifySnapshot } from "./verify.ts";

export interface Restoration {
  name: string;
  path: string;
  restored: Save;
  /** What was in the workspace before. */
  displaced?: Save;
  /** The branch that it was on, which has moved since or is checked out elsewhere, and stays as it is. */
  detachedFrom?: string;
}

/** Puts a snapshot back into its workspace, or into a new one of another name. */
export async function restoreSnapshot(
  git: Git,
  restored: Save,
  name = restored.workspace,
): Promise<Restoration> {
  const found = await findWorktree(git, name);
  const isCopy = name !== restored.workspace;
  if (isCopy) await requireFreeName(git, name);
  if (found) requireNoRebase(found);
  const part = await verifySnapshot(git, restored);
  const [head = ""] = restored.parents;
  const worktree = await openWorktree(git, name, head);
  const displaced = found && isWhole(found) ? await takeSnapshot(git, worktree, "restore") : undefined;
  if (displaced) await verifySnapshot(git, restored, displaced.tree);

  const permanent = isCopy || (!found && part?.permanent);
  await updateNotes(worktree, { createdAt: Date.now(), ...(permanent && { permanent }) });
  await layOut(git, worktree, restored, part);
  const { branch } = restored.notes;
  if (branch && !isCopy && (await readBranchHead(git, branch)) === head) {
    // It stays detached if the branch is now checked out elsewhere.
    await git.within(worktree).attempt(["switch", "--quiet", branch]);
  }
  if (part?.staged) await restoreStaged(git, worktree, part.staged);
  // Git would not have switched in the middle of a merge.
  await resumeMerge(worktree, restored);
  const isOff = !isCopy && !(await readBranch(git, worktree));
  return { name, path: worktree.path, restored, displaced, detachedFrom: isOff ? branch : undefined };
}

/** Gives a worktree a verified snapshot's files and HEAD. Ignored files that are not in its way stay. */
export async function layOut(git: Git, worktree: Worktree, save: Save, part?: PrivatePart): Promise<void> {
  const { start, progress } = save.notes;
  await updateNotes(worktree, { touched: true });
  await resetFiles(git, worktree, save.commit);
  await moveHead(git, worktree, save.parents[0] ?? "");
  await updateNotes(worktree, { start, progress });
  if (!part) return;

  const { installed, copied = [] } = (await readNotes(worktree)) ?? {};
  const paths = [...new Set([...(installed?.paths ?? []), ...part.installed])];
  await updateNotes(worktree, {
    installed: installed || paths.length > 0 ? { ...installed, paths } : undefined,
    copied: [...new Set([...copied, ...part.copied])],
    request: part.request,
    question: part.question,
  });
  for (const root of await listConversationRoots(worktree)) await removeTree(join(worktree.scratch, root));
  await unpackPrivatePart(git, save, part, worktree);
}

export async function resumeMerge({ adminDir }: Worktree, { parents: [, merging] }: Save): Promise<void> {
  if (merging) await writeFile(join(adminDir, "MERGE_HEAD"), `${merging}\n`);
}

export function requireNoRebase(worktree: Worktree): void {
  if (!isRebasing(worktree)) return;
  throw new LoopError(
    "workspace-busy",
    `${worktree.name} is in the middle of a rebase, which no snapshot can hold.`,
    {
      hint: "Finish or abort it there first.",
    },
  );
}

export async function requireFreeName(git: Git, name: string): Promise<void> {
  if (!existsSync(placeOf(git, name).path) && !(await findWorktree(git, name))) return;
  throw new LoopError("workspace-taken", `There is already a workspace or folder named ${name}.`, {
    hint: "Choose another name.",
    usage: true,
  });
}
