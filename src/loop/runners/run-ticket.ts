import { writeFile } from "node:fs/promises";
import { modelSecrets } from "../../agents/model-access.ts";
import { LoopError, messageOf } from "../../core/errors.ts";
import { findClaim } from "../../core/ledger/claims.ts";
import type { Outcome, Result, Task } from "../../core/model/task.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { boundResult } from "../task/bound-result.ts";
import type { Artifacts } from "./artifacts.ts";
import { hasTimeFor } from "./deadline.ts";
import type { Runner } from "./open-runner.ts";
import { packWork } from "./pack-work.ts";
import { resumeWork } from "./resume-work.ts";
import type { Ticket } from "./ticket.ts";

/**
 * An agent job. It only reads from GitHub, and leaves its result and work as files for the report job.
 * Anyone who can read the repository can download those, so they are scanned here first.
 */
export async function runTicket(runner: Runner, ticket: Ticket, artifacts: Artifacts): Promise<Outcome> {
  const { loop } = runner;
  const task = await artifacts.readTask(ticket);
  const secrets = [...(await loop.github.secrets()), ...modelSecrets(loop.config, loop.env)];
  const ran = await runTask(runner, task);
  const outcome = await packWork(loop.git, { task, outcome: ran.outcome, secrets }, (file) =>
    artifacts.place(ticket, file),
  ).catch((error: unknown): Outcome => ({ kind: "failed", detail: messageOf(error) }));
  const result = await boundResult({ ...ran, outcome }, secrets);
  await writeFile(await artifacts.place(ticket, "result.json"), JSON.stringify(result));
  return result.outcome;
}

async function runTask(runner: Runner, task: Task): Promise<Result> {
  const { worker, signal, log } = runner;
  try {
    await verifyClaim(runner, task);
    await worker.verify();
    await resumeWork(runner, task);
  } catch (error) {
    if (!(error instanceof LoopError)) throw error;
    const outcome = { kind: "postponed", detail: `${error.message}\n${error.details.hint}` } as const;
    return { version: 1, task: task.id, number: task.issue.number, usage: NO_USAGE, outcome };
  }
  let logged = Promise.resolve();
  const result = await worker.run(task, {
    signal,
    onActivity(line) {
      logged = logged.then(() => worker.redact(line)).then(log);
    },
  });
  await logged;
  return result;
}

/** Nothing is spent on a claim that was cancelled, was reported before a re-run, or would lapse midway. */
async function verifyClaim({ loop }: Runner, task: Task): Promise<void> {
  const found = findClaim(await loop.ledger.read(), task.id);
  if (!found) {
    throw new LoopError("claim-gone", `The claim on #${task.issue.number} is gone.`, {
      hint: "Start a new run of the workflow; a re-run cannot claim.",
    });
  }
  if (hasTimeFor(found.claim, loop.config, loop.github.now())) return;
  throw new LoopError("claim-short", "The agent job waited too long for a runner.", {
    hint: "Raise the plan step's `queue-minutes`.",
  });
}
