import { comparisonOf } from "../../core/attempts/compare.ts";
import { MOST_ATTEMPTS } from "../../core/attempts/lineup.ts";
import { capList } from "../../core/change/paths.ts";
import { LoopError } from "../../core/errors.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { Comparison } from "../../core/model/contest.ts";
import type { Start, Status } from "../../core/model/plan.ts";
import { nextStepOf } from "../../core/reasons.ts";
import { tick } from "../../core/tick.ts";
import { forkIssue, type Unstarted } from "../../loop/attempts/fork.ts";
import { guardAgain } from "../../loop/guard.ts";
import { observe } from "../../loop/observe.ts";
import { type LocalLoop, openLoop } from "../../loop/open-loop.ts";
import { type LocalWorker, openWorker } from "../../loop/open-worker.ts";
import { run } from "../../loop/run/run.ts";
import { insist } from "../../loop/workspaces/standing.ts";
import type { Handler, Invocation } from "../command.ts";
import { needsYes, openTerminal } from "../dialogue.ts";
import { textOption } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { parseWhole } from "../parse-amount.ts";
import { parseEngines } from "../parse-engines.ts";
import { printLine, warn } from "../print.ts";
import { resolveIssue } from "../resolve-issue.ts";
import { renderState } from "../view/board.ts";
import { renderAttempts } from "../view/comparison.ts";
import { Journal } from "../view/journal.ts";
import { workerFor } from "./workspace/agent.ts";

const FILES_SHOWN = 10;

export const forkCommand: Handler = async (invocation) => {
  const engines = parseEngines(textOption(invocation, "attempts"), textOption(invocation, "engines"));
  const loop = await openLoop();
  const number = await resolveIssue(loop, invocation.argument);
  const worker = await workerFor(loop, invocation);
  const message = textOption(invocation, "message");
  const mayShare = (files: string[]) => askToShare(invocation, number, files);
  const unable = await forkIssue(loop, worker, { number, engines, message, mayShare });

  const config = {
    ...loop.config,
    maxAgents: Math.max(loop.config.maxAgents, engines.length),
    maxTasksPerTick: MOST_ATTEMPTS,
  };
  const status = await work({ ...loop, config }, worker, number);
  const { contest } = loop.ledger.last().jobs[number] ?? {};
  const attempts = contest ? (status?.comparison?.attempts ?? []) : [];
  const standing = status ? `${renderState(status)}. ${nextStepOf(status)}` : "";
  const waiting = attempts.filter(({ state }) => state === "waiting");
  const unstarted: Unstarted[] = [
    ...unable,
    ...waiting.map(({ id, engine, summary }) => ({
      attempt: id,
      engine,
      reason: summary ?? "It waits for a loop to start it.",
    })),
  ];
  const started = attempts.filter((attempt) => !waiting.includes(attempt)).map(({ id }) => id);
  const failed = started.length === 0 || attempts.every(({ state }) => state === "stopped");
  const lines = [
    ...(status?.comparison && contest ? renderAttempts(status.comparison) : []),
    ...unstarted.map(({ attempt, engine, reason }) => `Not started: ${attempt ?? engine}. ${reason}`),
    `#${number}: ${standing}`,
  ];
  return {
    json: { number, reason: status?.reason, detail: status?.detail, started, unstarted, attempts },
    text: lines.join("\n"),
    exitCode: failed ? 1 : unstarted.length > 0 ? 3 : undefined,
  };
};

export const compareCommand: Handler = async ({ argument }) => {
  const loop = await openLoop();
  const number = await resolveIssue(loop, argument);
  const comparison = await readComparison(loop, number);
  return { json: { number, ...comparison }, text: renderAttempts(comparison).join("\n") };
};

export const pickCommand: Handler = async ({ argument, args }) => {
  const attempt = parseWhole("`pick`", args[1], 1);
  const loop = await openLoop();
  const number = await resolveIssue(loop, argument);
  await insist(loop, { verb: "pick", number, attempt });
  // Publishing runs no agent, and what follows it is for a loop.
  const worker = await openWorker(loop, { sandbox: true });
  const status = await work(loop, worker, number, ({ task }) => task.budget.usd === 0);
  const { picked, attempts, endedAt } = await readComparison(loop, number);
  if (!picked)
    throw new LoopError("overtaken", `The attempts of #${number} ended before one was published.`, {
      hint: "Someone has pushed to its branch, or ended its work. Their workspaces are kept.",
    });
  const { commit } = attempts.find(({ id }) => id === picked.id) ?? {};
  const published = endedAt !== undefined && commit !== undefined;
  const where = status?.pull === undefined ? "" : ` in #${status.pull}`;
  const standing = status ? ` ${renderState(status)}. ${nextStepOf(status)}` : "";
  return {
    json: { number, attempt: picked.id, commit, published, pull: status?.pull, reason: status?.reason },
    text: `Attempt ${picked.id} is ${published ? `published${where}` : "picked, but not published yet"}.${standing}`,
    exitCode: published || status?.reason === "publishing" ? undefined : 3,
  };
};

function askToShare(invocation: Invocation, number: ItemNumber, files: string[]): Promise<boolean> {
  const names = capList(files, FILES_SHOWN).join(", ");
  const situation = `Forking lets whoever can read the repository fetch what was changed by hand (${names})`;
  const given = ["attempts", "engines", "message"].flatMap((name) => {
    const value = textOption(invocation, name);
    return value === undefined ? [] : [`--${name}`, value];
  });
  const refusal = needsYes(situation, ["fork", String(number), ...given, "--yes"]);
  return openTerminal(invocation, refusal).agree(`${situation}. Go on?`);
}

async function readComparison(loop: LocalLoop, number: ItemNumber): Promise<Comparison> {
  const job = (await loop.ledger.read()).jobs[number];
  const comparison = job && comparisonOf(job);
  if (comparison) return comparison;
  throw new LoopError("no-attempts", `#${number} has no attempts.`, {
    hint: `\`repo-ai fork ${number}\` starts some.`,
    nextCommandArgs: ["fork", String(number)],
  });
}

/** Runs the loop for one issue, until that needs something outside. */
async function work(
  loop: LocalLoop,
  worker: LocalWorker,
  number: ItemNumber,
  takes?: (start: Start) => boolean,
): Promise<Status | undefined> {
  const journal = new Journal();
  const last = await run(loop, worker, {
    untilIdle: true,
    scope: { only: new Set([number]), takes },
    signal: interruptSignal("Stopping: the work is kept, and `repo-ai run` goes on with it."),
    guard: () => guardAgain(loop),
    onEvent(event) {
      if (event.kind !== "board") for (const line of journal.linesFor(event)) printLine(process.stderr, line);
    },
  }).catch(async (error: unknown) => {
    if (!(error instanceof LoopError) || error.code !== "wrong-identity") throw error;
    // Any writer may give the order, but only `agentUser`'s loop carries it out.
    return { standing: (await observe(loop, tick, { warn })).answer };
  });
  return last?.standing.items.find((item) => item.number === number);
}
