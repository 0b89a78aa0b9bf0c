import { LoopError } from "../../core/errors.ts";
import { numberIn, workspaceOf } from "../../core/job.ts";
import { EMPTY_LEDGER, parseLedger } from "../../core/ledger/document.ts";
import { jobNumbered } from "../../core/ledger/job-numbered.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { Ledger } from "../../core/model/ledger.ts";
import { type Git, openGit } from "../../git/git.ts";
import { readLastLedger } from "../../git/ledger-ref.ts";
import { listWorkspaces } from "../../git/workspaces.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import type { Project } from "../project.ts";

/** An issue, its pull request, or a workspace's name. */
export type WorkspaceTarget = ItemNumber | string;

/** For what needs neither a token nor a network. */
export function openLocalGit({ checkout, env }: Project): Git {
  return openGit({ checkout, env, token: async () => "" });
}

/** The ledger as this machine last saw it. A damaged copy must not stand between anyone and their work. */
export function lastKnownLedger(git: Git): Promise<Ledger> {
  return readLastLedger(git)
    .then((stored) => (stored ? parseLedger(stored.text) : EMPTY_LEDGER))
    .catch(() => EMPTY_LEDGER);
}

/** A number means its job's workspace, or else the newest that is named after it. */
export async function findWorkspace(git: Git, target: WorkspaceTarget): Promise<Worktree | undefined> {
  if (typeof target === "string") return findWorktree(git, target);
  const job = jobNumbered(await lastKnownLedger(git), target);
  const own = job && (await findWorktree(git, workspaceOf(job)));
  if (own) return own;
  const [newest] = (await listWorkspaces(git))
    .filter(({ name }) => numberIn(name) === (job?.number ?? target))
    .toSorted((a, b) => b.createdAt - a.createdAt);
  return newest && findWorktree(git, newest.name);
}

export async function requireWorkspace(git: Git, target: WorkspaceTarget): Promise<Worktree> {
  const worktree = await findWorkspace(git, target);
  if (worktree) return worktree;
  const named = typeof target === "string" ? `named ${target}` : `for #${target}`;
  throw new LoopError("no-workspace", `This machine has no workspace ${named}.`, {
    hint: "`repo-ai workspace ls` lists them, and `--removed` those that can be restored.",
    nextCommandArgs: ["workspace", "ls"],
  });
}
