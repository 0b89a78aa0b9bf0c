import type { Engine } from "../../agents/engine.ts";
import { Board } from "../../core/board.ts";
import type { Item } from "../../core/item.ts";
import { workspaceOf } from "../../core/job.ts";
import type { Vetted } from "../../core/ledger/settle.ts";
import type { ItemNumber, Sha } from "../../core/model/basics.ts";
import type { Start } from "../../core/model/plan.ts";
import type { Result } from "../../core/model/task.ts";
import { NO_USAGE } from "../../core/usage.ts";
import {
  builderFor,
  claimByHand,
  handBackTask,
  standingOf,
  takenOver,
} from "../../core/workspaces/take-over.ts";
import { fetchBase } from "../../git/fetch.ts";
import { readMergeHead } from "../../git/working-files.ts";
import { isRebasing, type Worktree } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { LocalWorker } from "../open-worker.ts";
import { publish } from "../report.ts";
import type { Controls } from "../task/bench.ts";
import { runTask } from "../task/run-task.ts";
import { catchUp, renderDivergence } from "./catch-up.ts";
import { requireWorkspace, type WorkspaceTarget } from "./find.ts";
import { occupy } from "./occupy.ts";
import { heldElsewhere, insist, noWork, readStanding } from "./standing.ts";

/** After `refused` the issue is still on hold, and the work is in its workspace. After the others the hold is over. */
export type HandBack = { issue: ItemNumber } & (
  | { state: "published"; commit: Sha; pull?: ItemNumber }
  | { state: "unchanged" }
  /** It changes workflows. */
  | { state: "needs-approval" }
  | { state: "refused"; reason: string; detail: string }
);

export interface HandBackOptions extends Controls {
  /** The subject of the commit that is made of uncommitted changes. */
  title?: string;
}

/**
 * Checks, commits, scans and publishes what is in an issue's workspace, as it would an agent's work, and ends the
 * hold. Nothing enters the ledger until the work has passed, so a failure or a kill leaves the issue on hold.
 */
export async function handBack(
  loop: LocalLoop,
  worker: LocalWorker,
  target: WorkspaceTarget,
  options: HandBackOptions,
): Promise<HandBack> {
  const standing = await readStanding(loop, target);
  if (!standing) throw noWork(target);
  const { item, hold } = standing;
  const { number } = item.job;
  if (hold === "elsewhere") throw heldElsewhere(number);
  const worktree = await requireWorkspace(loop.git, workspaceOf(item.job));

  return occupy(loop.git, worktree.name, "person", async () => {
    if (hold === "none") await insist(loop, { verb: "hold", number, reason: takenOver(loop.owner) });
    const handed = await submit(loop, worker, { item, worktree }, options);
    if (handed.state === "refused") return handed;
    await insist(loop, { verb: "unhold", number });
    return handed.state === "published" ? { ...handed, pull: loop.ledger.last().jobs[number]?.pull } : handed;
  });
}

async function submit(
  loop: LocalLoop,
  worker: LocalWorker,
  { item, worktree }: { item: Item; worktree: Worktree },
  { title, ...controls }: HandBackOptions,
): Promise<HandBack> {
  const { git } = loop;
  const { number: issue, withheld } = item.job;
  const refused = (reason: string, detail: string): HandBack => ({ issue, state: "refused", reason, detail });
  if (isRebasing(worktree)) return refused("rebasing", "A rebase is under way. Finish or abort it first.");
  const role = builderFor(item, (await readMergeHead(worktree)) !== undefined);
  const start = handBackTask(item, { role });
  const { base, head } = start.terms;
  if (head) await fetchBase(git, base, [head], controls.signal);
  if (!(await catchUp(git, worktree, item))) return refused("branch-moved", renderDivergence(item));

  const summary = `Changes by ${item.board.snapshot.login}, who took the work over.`;
  const approvedWorkflows = withheld?.approved ? withheld.hash : undefined;
  const result = await runByHand(loop, worker, start.task, { summary, title }, controls);
  const vetted = await worker.vet(result, { base, head, approvedWorkflows });
  const { outcome } = vetted.result;
  if (controls.signal.aborted) return refused("interrupted", "It was interrupted.");
  if (outcome.kind === "stopped" && outcome.reason === "no-change") return { issue, state: "unchanged" };
  if (outcome.kind !== "built" && !vetted.withheld)
    return refused(
      outcome.kind === "stopped" ? outcome.reason : outcome.kind,
      "detail" in outcome ? outcome.detail : "",
    );

  const obstacle = await record(loop, item, start, vetted);
  if (obstacle) return refused("push-refused", obstacle);
  return outcome.kind === "built"
    ? { issue, state: "published", commit: outcome.work.commit }
    : { issue, state: "needs-approval" };
}

/** The claim, its result and the branch go in one swap: a claim that stood under a hold would be ended by any loop. */
async function record(
  loop: LocalLoop,
  item: Item,
  start: Start,
  vetted: Vetted,
): Promise<string | undefined> {
  const { task } = vetted.result;
  const { number, branch: name } = item.job;
  const from = start.terms.head;
  const moved = `${name} has changed meanwhile. Hand the work back again to learn what to merge.`;
  // A check can take long enough for the pull request to be merged.
  const latest = await readStanding(loop, number);
  if (!latest) return `The work on #${number} has ended meanwhile.`;
  const { state, refusal } = await publish(loop, vetted, (ledger) => {
    const standing = standingOf(new Board({ ...latest.item.board.snapshot, ledger }), number, loop.owner);
    const overtaken = typeof standing === "string" || standing.item.job.change?.head !== from;
    return overtaken ? ledger : claimByHand(standing.item, start, task, loop.owner);
  });
  if (refusal?.state === "refused") return refusal.detail;
  return refusal || state !== "recorded" ? moved : undefined;
}

/** Checks and commits a workspace's files, as if an agent had just made them and given this answer. */
export function runByHand(
  loop: LocalLoop,
  worker: LocalWorker,
  briefed: Start["task"],
  answer: { summary: string; title?: string },
  controls: Controls,
): Promise<Result> {
  const task = { ...briefed, id: loop.newId() };
  const engine: Engine = {
    verify: async () => {},
    run: async () => ({
      end: { kind: "built", answer: { outcome: "done", ...answer } },
      usage: NO_USAGE,
      denials: [],
    }),
  };
  // There is no agent to send a failed check back to.
  const config = { ...loop.config, maxCheckRetries: 0 };
  return runTask({ ...worker.benchFor(task), engine, config }, task, controls);
}
