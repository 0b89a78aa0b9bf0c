import type { Item } from "../../core/item.ts";
import { builderFor } from "../../core/workspaces/take-over.ts";
import type { Git } from "../../git/git.ts";
import { isAncestor, readTreeOf } from "../../git/objects.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { readContents, resetFiles } from "../../git/working-files.ts";
import { readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";

/**
 * Makes whatever is in the worktree count as work on the job's published head, which must have been fetched. A
 * worktree without work of its own moves to that head. False, with nothing changed, when a person has to merge.
 */
export async function catchUp(git: Git, worktree: Worktree, item: Item): Promise<boolean> {
  const head = item.job.change?.head;
  const [contents, notes] = await Promise.all([readContents(git, worktree), readNotes(worktree)]);
  const known = notes?.progress?.head === head ? notes?.progress : undefined;
  if (head && !known && !(await isAncestor(git, head, contents.head))) {
    const published =
      item.job.formerHeads.includes(contents.head) || (await isAncestor(git, contents.head, head));
    if (!published || contents.tree !== (await readTreeOf(git, contents.head))) return false;
    await takeSnapshot(git, worktree, "reset");
    await resetFiles(git, worktree, head);
  }
  // A builder goes on with a merge in progress only as a resolver, and with anything else only as another role.
  const role = builderFor(item, contents.merging !== undefined);
  const fits = known && (known.role === "resolve-conflicts") === (role === "resolve-conflicts");
  await updateNotes(worktree, { start: head ?? notes?.start, progress: fits ? known : { role, head } });
  return true;
}

export function renderDivergence({ job }: Item): string {
  return `Someone has pushed to ${job.branch}. Commit the work here, then run \`git merge ${job.change?.head}\`.`;
}
