import { LoopError } from "../../core/errors.ts";
import type { Outcome, Result, Task } from "../../core/model/task.ts";
import { kindOf } from "../../core/roles.ts";
import { plural } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import { Attempt } from "./attempt.ts";
import type { Bench, Controls } from "./bench.ts";
import { build } from "./build.ts";
import { keepConfidential, recallConfidential } from "./confidential.ts";
import { review } from "./review.ts";
import { study } from "./study.ts";

const RUNNERS = { builder: build, reviewer: review, reporter: study };

/** Runs one task to its end and publishes nothing. Only a bug throws. Pass the result to `vetResult`. */
export async function runTask(bench: Bench, given: Task, { signal, onActivity }: Controls): Promise<Result> {
  const task = await recallConfidential(bench, given);
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), task.budget.minutes * MINUTE);
  const attempt = new Attempt(bench, task, { signal: AbortSignal.any([signal, clock.signal]), onActivity });

  let outcome = await perform(attempt).finally(() => clearTimeout(timer));
  if (outcome.kind === "released" && clock.signal.aborted && !signal.aborted) {
    outcome = attempt.stop(
      "task-timeout",
      `The task was still running after ${plural(task.budget.minutes, "minute")}.`,
    );
  }
  attempt.record(`Outcome: ${JSON.stringify(outcome)}`);
  await attempt.saveLog().catch(() => onActivity("could not write the task's log"));
  return { version: 1, task: task.id, number: task.issue.number, usage: attempt.usage, outcome };
}

async function perform(attempt: Attempt): Promise<Outcome> {
  const { bench, task, signal } = attempt;
  try {
    signal.throwIfAborted();
    attempt.secrets = await bench.secrets();
    return await keepConfidential(attempt, await RUNNERS[kindOf(task.role)](attempt));
  } catch (error) {
    return signal.aborted ? { kind: "released" } : explain(attempt, error);
  }
}

/** Trouble with the machine or the network is not the issue's fault. A git failure may be the agent's. */
function explain(attempt: Attempt, error: unknown): Outcome {
  if (error instanceof LoopError) {
    const detail = `${error.message}\n${error.details.hint}`;
    return error.code === "git-failed" ? attempt.fail(detail) : { kind: "postponed", detail };
  }
  if (error instanceof Error && "syscall" in error) return { kind: "postponed", detail: error.message };
  throw error;
}
