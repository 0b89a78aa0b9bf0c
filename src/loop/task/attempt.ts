import type { TurnEnd } from "../../agents/engine.ts";
import { checkData } from "../../agents/role-data.ts";
import type { Sha, Usage } from "../../core/model/basics.ts";
import type { TaskStopReason } from "../../core/model/ledger.ts";
import type { Outcome, Task } from "../../core/model/task.ts";
import { cut, oneLine } from "../../core/text.ts";
import { addUsage, NO_USAGE, renderUsage } from "../../core/usage.ts";
import type { Worktree } from "../../git/worktree.ts";
import { type Bench, type Controls, siteOf } from "./bench.ts";
import type { CommandFailure } from "./command-failure.ts";
import { hideExact, redact } from "./secrets.ts";
import { TaskLog } from "./task-log.ts";

type Answered = Extract<TurnEnd, { answer: unknown }>;

/** One run of a task: what it has spent, what it was denied, and its log. */
export class Attempt implements Controls {
  usage: Usage = NO_USAGE;
  secrets: string[] = [];
  readonly bench: Bench;
  readonly task: Task;
  readonly signal: AbortSignal;
  /** How the check went on a commit of the base, so that it is tried only once. */
  readonly baseChecks = new Map<Sha, CommandFailure | undefined>();
  readonly #show: Controls["onActivity"];
  readonly #denials = new Set<string>();
  readonly #log: TaskLog;

  constructor(bench: Bench, task: Task, { signal, onActivity }: Controls) {
    this.bench = bench;
    this.task = task;
    this.signal = signal;
    this.#show = onActivity;
    this.#log = new TaskLog(bench.stateDir, task, (text) => this.redact(text));
  }

  onActivity(line: string): void {
    this.record(line);
    this.#show(cut(oneLine(hideExact(line, this.secrets)), 200));
  }

  /** For the log alone. */
  record(text: string): void {
    this.#log.append(text);
  }

  saveLog(): Promise<void> {
    return this.#log.close();
  }

  redact(text: string): Promise<string> {
    return redact(text, this.secrets);
  }

  /** One exchange with the agent. Returns its answer, or else how the task ends. */
  async takeTurn(
    worktree: Worktree,
    words: { prompt: string; followUp?: string },
  ): Promise<Answered | { kind: "ended"; outcome: Outcome }> {
    const { bench, task, signal } = this;
    const budget = {
      usd: task.budget.usd - this.usage.usd,
      outputTokens: task.budget.outputTokens - this.usage.unpricedTokens,
    };
    const affordable = budget.usd > 0 && budget.outputTokens > 0;
    if (!affordable) return { kind: "ended", outcome: this.#outcomeOf({ kind: "over-budget" }) };

    signal.throwIfAborted();
    const {
      end: given,
      usage,
      denials,
    } = await bench.engine.run({
      ...words,
      task: { ...task, prompt: words.prompt },
      site: siteOf(bench.git, worktree),
      projectInstructions: bench.projectInstructions,
      budget,
      signal,
      // What is shown can end up in the public log of an Action.
      onActivity: (line) => (task.step?.confidential ? this.record(line) : this.onActivity(line)),
    });
    this.usage = addUsage(this.usage, usage);
    for (const denial of denials) this.#denials.add(denial);
    this.record(`The agent's turn ended: ${JSON.stringify(given)}`);
    const end = await checkData(task, given);
    if ("answer" in end) return end;
    return { kind: "ended", outcome: this.#outcomeOf(end) };
  }

  stop(reason: TaskStopReason, detail: string): Outcome {
    return { kind: "stopped", reason, detail: withDenials(detail, [...this.#denials]) };
  }

  fail(detail: string): Outcome {
    return { kind: "failed", detail: withDenials(detail, [...this.#denials]) };
  }

  #outcomeOf(end: Exclude<TurnEnd, Answered>): Outcome {
    switch (end.kind) {
      case "failed":
        return this.fail(end.detail);
      case "over-budget":
        return this.stop(
          "task-budget",
          `The task had spent ${renderUsage(this.usage)} when its budget ran out.`,
        );
      case "unavailable":
        return { kind: "postponed", detail: end.detail, pause: { cause: end.cause, until: end.until } };
      case "aborted":
        return { kind: "released" };
    }
  }
}

export function withDenials(detail: string, denials: string[]): string {
  if (denials.length === 0) return detail;
  return [detail, "", "The sandbox refused:", ...denials.slice(0, 5).map((denial) => `- ${denial}`)].join(
    "\n",
  );
}
