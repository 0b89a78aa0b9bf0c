import { realpath } from "node:fs/promises";
import { LoopError } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { Job } from "../../core/model/ledger.ts";
import { openJob } from "../../core/rules/open-job.ts";
import { copySource, readSource, type Source } from "../../git/adopt.ts";
import { fetchBase, findMergeBase } from "../../git/fetch.ts";
import { ifPresent } from "../../git/files.ts";
import type { Git } from "../../git/git.ts";
import { isAncestor } from "../../git/objects.ts";
import { requireNoRebase } from "../../git/snapshots/restore.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { findWorktree, isWhole, placeOf, readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import { addWorkspace } from "../task/add-workspace.ts";
import type { Controls, Workshop } from "../task/bench.ts";
import { requireOwnName } from "./create.ts";
import { requireWorkspace } from "./find.ts";
import { occupy } from "./occupy.ts";
import { askBoard, readStanding } from "./standing.ts";

export interface Adopted {
  name: string;
  path: string;
  issue?: ItemNumber;
  /** False for a worktree that lay among the workspaces already. */
  copied: boolean;
  /** The snapshot of what the issue's workspace held before. */
  displaced?: string;
  /** Repositories inside the source, which are not copied. */
  skipped: string[];
}

interface Adoption extends Controls {
  /** What a relative path starts from. */
  cwd: string;
  name?: string;
  issue?: ItemNumber;
}

/** Makes a workspace of a worktree's or a branch's work. The user's own is left exactly as it is. */
export async function adoptWorkspace(
  loop: LocalLoop,
  workshop: Workshop,
  given: string,
  { cwd, name: chosen, issue, ...controls }: Adoption,
): Promise<Adopted> {
  const { git } = loop;
  const source = await readSource(git, given, cwd);
  const job = issue === undefined ? undefined : await jobFor(loop, issue);
  const name = job ? workspaceOf(job) : (chosen ?? nameAfter(source));
  const { path } = placeOf(git, name);
  const adopted = { name, path, issue: job?.number, copied: true, skipped: source.contents.nested };
  const base = job?.change?.base;
  const head = job?.change?.head;
  const start = await findStart(git, source, { base, head });
  // With this, the issue's next builder goes on from the work instead of starting over.
  const progress = { role: job?.pull === undefined ? "implement" : "fix", head } as const;
  const notes = { start, touched: true, usedAt: Date.now(), ...(job ? { progress } : { permanent: true }) };

  return occupy(git, name, "command", async () => {
    if (source.path && source.path === (await ifPresent(realpath(path)))) {
      const worktree = await requireWorkspace(git, name);
      // One that is a workspace already knows better where its work began, and which task goes on with it.
      const { start: own, progress: task } = (await readNotes(worktree)) ?? {};
      await updateNotes(worktree, {
        ...notes,
        ...(task && { start: own, progress: task }),
        expiresAt: undefined,
      });
      return { ...adopted, copied: false, skipped: [] };
    }
    if (!job) await requireOwnName(git, name);
    const arrive = async (worktree: Worktree) => {
      await copySource(git, worktree, source);
      await updateNotes(worktree, notes);
    };
    const found = await findWorktree(git, name);
    const before = found && isWhole(found) ? found : undefined;
    if (before) requireNoRebase(before);
    const displaced = before && (await takeSnapshot(git, before, "adopt"));
    if (before) await arrive(before);
    await addWorkspace(workshop, name, { ...controls, base, arrive });
    return { ...adopted, displaced: displaced?.id };
  });
}

function nameAfter({ name }: Source): string {
  return name.replace(/[^\p{L}\p{N}_.]+/gu, "-").replace(/^[-_.]+/, "");
}

/** The published commit that the source builds on. */
async function findStart(
  git: Git,
  { name, contents }: Source,
  { base = "HEAD", head }: { base?: string; head?: string },
) {
  const baseHead = await fetchBase(git, base, head ? [head] : []);
  if (head && !(await isAncestor(git, head, contents.head))) {
    throw new LoopError("behind-branch", `${name} lacks commits that the issue's branch has.`, {
      hint: `Run \`git merge ${head}\` in it first.`,
    });
  }
  const start = head ?? (await findMergeBase(git, baseHead, contents.head));
  if (start) return start;
  throw new LoopError("unrelated-history", `${name} shares no history with the default branch.`, {
    hint: "Rebase it onto that branch first.",
  });
}

/** The issue's job, or the one that it will get when it is picked up. */
async function jobFor(loop: LocalLoop, number: ItemNumber): Promise<Job> {
  const job =
    (await readStanding(loop, number))?.item.job ??
    (await askBoard(loop, (board) => {
      const issue = board.issue(number);
      const previous = board.ledger.jobs[number];
      return issue?.state === "open" ? openJob(board, issue, board.snapshot.login, previous) : undefined;
    }));
  if (job) return job;
  throw new LoopError("no-such-issue", `There is no open issue #${number}.`, {
    hint: "Leave --issue out, or file one with `repo-ai new`.",
  });
}
