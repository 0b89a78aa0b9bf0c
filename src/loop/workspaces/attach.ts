import { join } from "node:path";
import { lastBuilder } from "../../agents/conversation.ts";
import { LoopError } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import type { ItemNumber, Sha } from "../../core/model/basics.ts";
import type { Override } from "../../core/model/steering.ts";
import { directionsFor } from "../../core/steering/state.ts";
import { STOPPED, type Standing, takenOver } from "../../core/workspaces/take-over.ts";
import { parseState, readText, writeAtomically } from "../../git/files.ts";
import type { Git } from "../../git/git.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { readContents, resetFiles } from "../../git/working-files.ts";
import { updateNotes, type Worktree } from "../../git/worktree.ts";
import { joinAttempt, type Revision, reviseAttempt } from "../attempts/hand-back.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { LocalWorker } from "../open-worker.ts";
import { addWorkspace } from "../task/add-workspace.ts";
import { type Controls, siteOf } from "../task/bench.ts";
import { catchUp, renderDivergence } from "./catch-up.ts";
import { findWorkspace, requireWorkspace, type WorkspaceTarget } from "./find.ts";
import { type HandBack, type HandBackOptions, handBack } from "./hand-back.ts";
import { evict, listOccupants, occupy, workspaceBusy } from "./occupy.ts";
import { heldElsewhere, insist, noWork, readStanding } from "./standing.ts";

export type Attached = { name: string; path: string } & (
  | HandBack
  | Revision
  /** Nothing was handed back. `asked`: the person chose that. `earlier-hold`: it is not this command's to end. */
  | { state: "held"; issue: ItemNumber; why: "asked" | "interrupted" | "earlier-hold" | "stopped" }
  /** The workspace has no work under way. */
  | { state: "left" }
);

/** Gives the person the terminal. False when the visit did not end by their wish. */
type Visit = (worktree: Worktree) => Promise<boolean>;

export interface AttachOptions extends HandBackOptions {
  /** Takes the place of the agent's conversation. */
  shell?: Visit;
  keepHold: boolean;
  /** Whether the person's terminal is gone. */
  hasHungUp(): boolean;
}

/** How the work stood when it was taken over. It outlasts a killed terminal. */
interface Outset {
  head: Sha;
  tree: Sha;
  wasStopped: boolean;
}

export async function attach(
  loop: LocalLoop,
  worker: LocalWorker,
  target: WorkspaceTarget,
  options: AttachOptions,
): Promise<Attached> {
  const { git } = loop;
  const standing = await readStanding(loop, target);
  if (standing) return takeOver(loop, worker, standing, options);
  const worktree =
    typeof target === "string" ? await requireWorkspace(git, target) : await findWorkspace(git, target);
  if (!worktree) throw noWork(target);
  const { name, path } = worktree;
  const visit = options.shell ?? (await conversationIn(worker, git, worktree, options));
  const joined = await joinAttempt(loop, name);
  await evict(git, name);
  return occupy(git, name, "person", async () => {
    const outset = joined && (await readContents(git, worktree));
    const finished = await visitBetweenSnapshots(git, worktree, visit, options);
    const changed =
      outset && finished && !options.keepHold && (await readContents(git, worktree)).tree !== outset.tree;
    return changed
      ? { name, path, ...(await reviseAttempt(loop, worker, joined, options)) }
      : { name, path, state: "left" };
  });
}

async function takeOver(
  loop: LocalLoop,
  worker: LocalWorker,
  { item, hold }: Standing,
  options: AttachOptions,
): Promise<Attached> {
  const { git } = loop;
  const { number: issue } = item.job;
  const name = workspaceOf(item.job);
  if (hold === "elsewhere") throw heldElsewhere(issue);
  const person = (await listOccupants(git, name)).find(({ by }) => by === "person");
  if (person) throw workspaceBusy(name, person);
  const { override } = directionsFor(item.board.ledger, issue);
  const visit =
    options.shell ??
    (await conversationIn(worker, git, await findWorkspace(git, name), { ...options, override }));
  if (hold === "none" || hold === "stop") {
    options.onActivity(`holding #${issue}${item.job.claims.length > 0 ? " and stopping its agent" : ""}`);
    await insist(loop, { verb: "hold", number: issue, reason: takenOver(loop.owner) });
  }
  await evict(git, name);

  return occupy(git, name, "person", async () => {
    const worktree = await makeReady(loop, worker, issue, options);
    const place = { name, path: worktree.path, issue };
    const file = join(worktree.adminDir, "repo-ai-take-over.json");
    const earlier = hold === "attach" ? parseState<Outset>(await readText(file)) : undefined;
    const outset = earlier ?? { ...(await readContents(git, worktree)), wasStopped: hold === "stop" };
    await writeAtomically(file, JSON.stringify(outset));

    const finished = await visitBetweenSnapshots(git, worktree, visit, options);
    if (!finished || options.keepHold)
      return { ...place, state: "held", why: finished ? "asked" : "interrupted" };
    const now = await readStanding(loop, issue);
    if (!now) {
      if (hold !== "other") await insist(loop, { verb: "unhold", number: issue });
      return { ...place, state: "left" };
    }
    if (now.hold === "other" || now.hold === "elsewhere")
      return { ...place, state: "held", why: "earlier-hold" };
    const { head, tree } = await readContents(git, worktree);
    if (head !== outset.head || tree !== outset.tree)
      return { ...place, ...(await handBack(loop, worker, issue, options)) };

    // An agent's unfinished work is not handed back just because a person has looked at it.
    if (outset.wasStopped) {
      await insist(loop, { verb: "hold", number: issue, reason: STOPPED });
      return { ...place, state: "held", why: "stopped" };
    }
    await insist(loop, { verb: "unhold", number: issue });
    return { ...place, state: "unchanged" };
  });
}

/** Throws while nothing has been held or stopped yet, if the conversation could not be opened. */
async function conversationIn(
  worker: LocalWorker,
  git: Git,
  found: Worktree | undefined,
  { signal, override }: Controls & { override?: Override },
): Promise<Visit> {
  const last = found && lastBuilder(siteOf(git, found));
  const { engine } = worker.benchFor({ role: "implement", override: last ?? override });
  if (!engine.attach) {
    throw new LoopError("usage", "This workspace's engine has no conversation that a person can join.", {
      hint: "Use --shell.",
      usage: true,
    });
  }
  await Promise.all([worker.verify(), engine.verify()]);
  return async (worktree) => (await worker.attach(worktree, { signal, override })).exitCode === 0;
}

/** The issue's workspace at its published head, made if this machine has none. */
async function makeReady(
  loop: LocalLoop,
  worker: LocalWorker,
  issue: ItemNumber,
  options: AttachOptions,
): Promise<Worktree> {
  const { git } = loop;
  const { signal, onActivity } = options;
  // The agent may have published before the hold reached it.
  const { item } = (await readStanding(loop, issue)) ?? {};
  if (!item) throw noWork(issue);
  const { change } = item.job;
  const { name, created } = await addWorkspace(
    worker.benchFor({ role: "implement" }),
    workspaceOf(item.job),
    {
      signal,
      onActivity,
      base: change?.base,
      also: change ? [change.head] : [],
      arrive: async (worktree) => void (change && (await resetFiles(git, worktree, change.head))),
      // A broken install is a reason to step in, and must not keep anyone out.
      onInstallFailure: onActivity,
    },
  );
  const worktree = await requireWorkspace(git, name);
  if (created) onActivity("this machine had no workspace for it, so this one starts from what is published");
  if (!(await catchUp(git, worktree, item))) onActivity(renderDivergence(item));
  return worktree;
}

async function visitBetweenSnapshots(
  git: Git,
  worktree: Worktree,
  visit: Visit,
  { signal, onActivity, hasHungUp }: AttachOptions,
): Promise<boolean> {
  await takeSnapshot(git, worktree, "attach");
  onActivity(`You are in ${worktree.path}. Exit when you are done.`);
  try {
    return !signal.aborted && (await visit(worktree)) && !signal.aborted && !hasHungUp();
  } finally {
    await updateNotes(worktree, { usedAt: Date.now(), question: undefined });
    await takeSnapshot(git, worktree, "hand-back");
  }
}
