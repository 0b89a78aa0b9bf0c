import type { Change, ItemNumber, Millis, Sha } from "../core/model/basics.ts";
import type { Config } from "../core/model/config.ts";
import type { DiffSize } from "../core/model/contest.ts";
import type { Gaps } from "../core/model/plan.ts";
import type { Workspace } from "../core/model/snapshot.ts";
import type { WriteOutcome } from "../core/model/write.ts";
import { fetchBase } from "../git/fetch.ts";
import type { Git } from "../git/git.ts";
import { inspectPulls } from "../git/inspect.ts";
import {
  fetchLedger,
  type LedgerPush,
  type LedgerPushOutcome,
  pushLedger,
  readLastLedger,
  type StoredLedger,
} from "../git/ledger-ref.ts";
import { previewConflicts } from "../git/merge.ts";
import { deleteBranch, type PushOutcome } from "../git/push.ts";
import { measureDiff, shelve } from "../git/shelf.ts";
import { listWorkspaces, type Removal } from "../git/workspaces.ts";
import { findTouched } from "./routes/find-touched.ts";
import { cleanUpWorkspace } from "./workspaces/clean-up.ts";

/** All that observing and applying need of git. */
export interface Repo {
  fetchLedger(): Promise<StoredLedger | undefined>;
  readLastLedger(): Promise<StoredLedger | undefined>;
  pushLedger(push: LedgerPush): Promise<LedgerPushOutcome>;
  deleteBranch(name: string, head: Sha): Promise<WriteOutcome>;
  shelve(commit: Sha, inUse: Sha[], now: Millis): Promise<PushOutcome>;
  measureDiff(from: Sha, to: Sha): Promise<DiffSize>;
  findTouched(change: Change, paths: string[]): Promise<Change["touches"]>;
  /** Each change says which of `paths` it touches. */
  inspectPulls(pulls: Gaps["changes"], paths?: string[]): Promise<Record<ItemNumber, Change>>;
  /** GitHub says only whether there are any. */
  previewConflicts(head: Sha, base: string): Promise<string[]>;
  listWorkspaces(): Promise<Workspace[]>;
  removeWorkspace(name: string): Promise<Removal>;
}

export function repoOf(git: Git, { protectedPaths }: Config): Repo {
  return {
    fetchLedger: () => fetchLedger(git),
    readLastLedger: () => readLastLedger(git),
    pushLedger: (push) => pushLedger(git, push),
    deleteBranch: (name, head) => deleteBranch(git, name, head),
    shelve: (commit, inUse, now) => shelve(git, commit, inUse, now),
    measureDiff: (from, to) => measureDiff(git, from, to),
    findTouched: (change, paths) => findTouched(git, change, paths),
    async inspectPulls(pulls, paths = []) {
      const changes = await inspectPulls(git, pulls, protectedPaths);
      if (paths.length > 0)
        for (const change of Object.values(changes)) change.touches = await findTouched(git, change, paths);
      return changes;
    },
    previewConflicts: async (head, base) => previewConflicts(git, head, await fetchBase(git, base, [head])),
    listWorkspaces: () => listWorkspaces(git),
    removeWorkspace: (name) => cleanUpWorkspace(git, name),
  };
}
