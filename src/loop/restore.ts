import { parseLedger } from "../core/ledger/document.ts";
import { jobNumbered } from "../core/ledger/job-numbered.ts";
import type { ItemNumber } from "../core/model/basics.ts";
import { type Git, openGit } from "../git/git.ts";
import { readLastLedger } from "../git/ledger-ref.ts";
import type { Restoration } from "../git/snapshots/restore.ts";
import { restoreWorkspace } from "../git/workspaces.ts";
import type { Project } from "./project.ts";

/** Saves are local, so restoring one needs neither a token nor a network. A string names a workspace or a save. */
export async function restore({ checkout, env }: Project, target: string | ItemNumber): Promise<Restoration> {
  const git = openGit({ checkout, env, token: async () => "" });
  if (typeof target === "string") return restoreWorkspace(git, target);
  // A damaged copy of the ledger must not stand between anyone and their work.
  const issue = await lastKnownIssue(git, target).catch(() => undefined);
  return restoreWorkspace(git, String(issue ?? target));
}

async function lastKnownIssue(git: Git, number: ItemNumber): Promise<ItemNumber | undefined> {
  const stored = await readLastLedger(git);
  return stored && jobNumbered(parseLedger(stored.text), number)?.number;
}
