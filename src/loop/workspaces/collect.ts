import { existsSync } from "node:fs";
import { forkedFrom } from "../../core/attempts/workspaces.ts";
import { messageOf } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import { parseLedger } from "../../core/ledger/document.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Job } from "../../core/model/ledger.ts";
import { type Findings, type Judgement, judge } from "../../core/workspaces/collect.ts";
import { fetchBase } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { fetchLedger } from "../../git/ledger-ref.ts";
import { isMerged } from "../../git/merged.ts";
import { isAncestor } from "../../git/objects.ts";
import { readUncommitted } from "../../git/unpublished.ts";
import {
  findObstacle,
  type LocalWorkspace,
  listForeignWorktrees,
  listWorkspaces,
  pruneLeftovers,
  removeWorkspace,
} from "../../git/workspaces.ts";
import { readNotes, type Worktree } from "../../git/worktree.ts";
import { whyBusy } from "./busy.ts";
import { lastKnownLedger, requireWorkspace } from "./find.ts";
import { occupy } from "./occupy.ts";

export type Collected = Omit<Judgement, "remove"> & { workspace: string; path: string; snapshot?: string };

export interface Collection {
  removed: Collected[];
  kept: Collected[];
  /** Worktrees of the repository that are not the loop's. */
  foreign: string[];
}

/** Removes the workspaces that are merged or finished, each after a snapshot. */
export async function collectWorkspaces(git: Git, { dryRun }: { dryRun: boolean }): Promise<Collection> {
  const workspaces = await listWorkspaces(git);
  const ledger = await fetchLedger(git)
    .then((stored) => stored && parseLedger(stored.text))
    .catch(() => lastKnownLedger(git));
  const bases = new Map<string, Sha | undefined>();
  async function headOf(base = "HEAD") {
    if (!bases.has(base)) bases.set(base, await fetchBase(git, base).catch(() => undefined));
    return bases.get(base);
  }
  const jobs = new Map(Object.values(ledger?.jobs ?? {}).map((job) => [forkedFrom(workspaceOf(job)), job]));
  const collection: Collection = { removed: [], kept: [], foreign: await listForeignWorktrees(git) };

  for (const workspace of workspaces) {
    const { name, path } = workspace;
    const job = jobs.get(forkedFrom(name));
    const base = (await headOf(job?.change?.base)) ?? (await headOf());
    const weigh = async () => judge(await investigate(git, workspace, job, base));
    async function collect(): Promise<Judgement & { snapshot?: string }> {
      const busy = await whyBusy(git, workspace);
      if (busy) return { remove: false, reason: "in-use", detail: busy };
      if (dryRun) return weigh();
      return occupy(git, name, "command", async () => {
        const judgement = await weigh();
        if (!judgement.remove) return judgement;
        const removal = await removeWorkspace(git, name, Date.now(), "gc");
        if (removal.state === "kept") return { remove: false, reason: "in-use", detail: removal.detail };
        return { ...judgement, snapshot: removal.save?.id };
      });
    }
    const { remove, ...why } = await collect().catch(
      (error: unknown): Judgement => ({ remove: false, reason: "failed", detail: messageOf(error) }),
    );
    (remove ? collection.removed : collection.kept).push({ workspace: name, path, ...why });
  }
  if (!dryRun) await pruneLeftovers(git, Date.now());
  return collection;
}

async function investigate(git: Git, workspace: LocalWorkspace, job?: Job, base?: Sha): Promise<Findings> {
  const { name, path, createdAt, permanent = false } = workspace;
  const worktree = await requireWorkspace(git, name);
  const known = { createdAt, personal: permanent, job, obstacle: await findObstacle(git, worktree) };
  if (!existsSync(path)) return { ...known, folderGone: true, uncommitted: 0, commits: "unknown" };

  const { head, uncommitted } = await readUncommitted(git, worktree);
  const commits = base ? await traceCommits(git, worktree, head, base) : "unknown";
  return { ...known, folderGone: false, uncommitted: uncommitted.length, commits };
}

async function traceCommits(
  git: Git,
  worktree: Worktree,
  head: Sha,
  base: Sha,
): Promise<Findings["commits"]> {
  const { start, progress } = (await readNotes(worktree)) ?? {};
  // A fixer starts from the pull request's head, which is the workspace's own work too.
  if (head === start && !progress?.head && (await isAncestor(git, head, base))) return "none";
  return (await isMerged(git, head, base)) ? "merged" : "unmerged";
}
