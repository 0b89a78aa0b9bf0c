import { LoopError } from "../../core/errors.ts";
import type { Usage } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import { engineFor, roleOverride, takesSubscription } from "../../core/steering/engines.ts";
import { pauseOnEngine } from "../../core/steering/pause.ts";
import { cut, LIMITS, oneLine } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { allowanceOf, prepay, settlePrepaid } from "../../core/workspaces/allowance.ts";
import type { Git } from "../../git/git.ts";
import { takeSnapshot } from "../../git/snapshots/take.ts";
import { readNotes, updateNotes, type Worktree } from "../../git/worktree.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { LocalWorker } from "../open-worker.ts";
import { locateRepository } from "../project.ts";
import { Attempt } from "../task/attempt.ts";
import type { Controls } from "../task/bench.ts";
import { listOccupants, occupy, workspaceBusy } from "./occupy.ts";
import { askBoard } from "./standing.ts";

export interface Reply {
  outcome: "done" | "no-change" | "question" | "blocked" | "stopped" | "failed";
  summary: string;
  usage: Usage;
}

const PREAMBLE =
  "This task has no issue, and nothing of it is committed or published. Take the request below for the issue.";
const GO_ON = "Your earlier run ended. See `git status` for where the work stands, and finish it.";

/**
 * One turn of an agent in a workspace that has no issue. The first words begin its conversation; later ones, or
 * none, go on with it.
 */
export async function promptAgent(
  loop: LocalLoop,
  worker: LocalWorker,
  worktree: Worktree,
  { words, signal, onActivity }: Controls & { words?: string },
): Promise<Reply> {
  const { git, github, ledger } = loop;
  const earlier = (await readNotes(worktree))?.request;
  const request = earlier ?? words;
  if (request === undefined) {
    throw new LoopError("usage", `No agent has worked in ${worktree.name} yet.`, {
      hint: "Say what to do with --prompt.",
      usage: true,
    });
  }
  await Promise.all([requireNoPause(loop), worker.verify()]);

  return occupyAlone(git, worktree.name, async (asked) => {
    const { usd, paid } = await takeAllowance(loop, worktree);
    const task = taskFor(loop, worktree, request, usd);
    const clock = AbortSignal.timeout(task.budget.minutes * MINUTE);
    const bench = worker.benchFor(task);
    const attempt = new Attempt(bench, task, { signal: AbortSignal.any([signal, asked, clock]), onActivity });
    try {
      attempt.secrets = await bench.secrets();
      await updateNotes(worktree, { request, question: undefined, stoppedAt: undefined });
      const followUp = earlier === undefined ? undefined : (words ?? GO_ON);
      const end = await attempt.takeTurn(worktree, { prompt: `${PREAMBLE}\n\n${request}`, followUp });
      const { outcome, summary } = replyOf(end, clock.aborted);
      const said = cut(await attempt.redact(summary), LIMITS.summary);
      const question = outcome === "question" || outcome === "blocked" ? said : undefined;
      await updateNotes(worktree, { question, usedAt: Date.now() });
      return { outcome, summary: said, usage: attempt.usage };
    } finally {
      await Promise.all([
        takeSnapshot(git, worktree, "task"),
        attempt.saveLog(),
        ledger.flush((current) => settlePrepaid(current, paid, attempt.usage, github.now())),
      ]);
    }
  });
}

/** No claim keeps a second agent out of a workspace that has no issue. */
async function occupyAlone<T>(git: Git, name: string, use: (asked: AbortSignal) => Promise<T>): Promise<T> {
  const agent = (await listOccupants(git, name)).find(({ by }) => by === "agent");
  if (agent) throw workspaceBusy(name, agent);
  return occupy(git, name, "agent", use);
}

function replyOf(end: Awaited<ReturnType<Attempt["takeTurn"]>>, timedOut: boolean): Omit<Reply, "usage"> {
  if (end.kind === "built") return end.answer;
  if (end.kind !== "ended") return { outcome: "failed", summary: "The agent gave a reviewer's answer." };
  if ("detail" in end.outcome) return { outcome: "failed", summary: end.outcome.detail };
  return timedOut
    ? { outcome: "failed", summary: "The agent ran out of time." }
    : { outcome: "stopped", summary: "The agent was stopped." };
}

const engineOf = ({ config }: LocalLoop) => engineFor(config, roleOverride(config, "implement"));

async function requireNoPause(loop: LocalLoop): Promise<void> {
  const { kind } = engineOf(loop);
  const pause = await askBoard(loop, (board) => pauseOnEngine(board, kind));
  if (pause)
    throw new LoopError("paused", `${pause.detail} No agent starts.`, {
      hint: "`repo-ai resume` ends the pause.",
    });
}

function takeAllowance(loop: LocalLoop, { name }: Worktree) {
  const { config, github, ledger } = loop;
  const subscription = loop.subscription && takesSubscription(config, engineOf(loop));
  return ledger.swap((current) => {
    const usd = allowanceOf(current, config, github.now(), subscription);
    if (usd <= 0) {
      throw new LoopError("day-budget", "Today's budget is spent, or reserved by running tasks.", {
        hint: `Raise "budgetDayUsd" in .repo-ai.json, or run \`repo-ai workspace start ${name} --prompt\` later.`,
      });
    }
    const advance = subscription ? 0 : usd;
    const next = prepay(current, advance, github.now());
    return { ledger: next, usd, paid: { day: next.today.day, usd: advance } };
  });
}

function taskFor(loop: LocalLoop, { name }: Worktree, request: string, usd: number): Task {
  const { config } = loop;
  const repository = locateRepository(loop);
  return {
    version: 1,
    id: loop.newId(),
    role: "implement",
    repository: `${repository.owner}/${repository.name}`,
    issue: { number: 0, title: cut(oneLine(request), LIMITS.title), body: request },
    branch: name,
    base: "HEAD",
    workspace: name,
    remarks: [],
    feedback: [],
    findings: [],
    failedChecks: [],
    issueEdited: false,
    budget: { usd, outputTokens: config.budgetTokens, minutes: config.taskMinutes },
  };
}
