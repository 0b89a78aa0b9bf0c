import { randomBytes } from "node:crypto";
import type { Millis } from "../core/model/basics.ts";
import type { Outcome, Result, Task } from "../core/model/task.ts";
import { engineFor, roleOverride } from "../core/steering/engines.ts";
import { cut, oneLine } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import { NO_USAGE } from "../core/usage.ts";
import type { Depot } from "../loop/consign/depot.ts";
import type { Progress } from "../loop/consign/protocol.ts";
import type { Member, Needs } from "../loop/consign/roster.ts";
import type { Controls } from "../loop/task/bench.ts";
import { hideExact, redact } from "../loop/task/secrets.ts";
import { TaskLog } from "../loop/task/task-log.ts";

const MOST_TAKERS = 3;
/** For the checks and the upload that follow the agent. */
const OVERTIME = 10 * MINUTE;
/** In stall times. A waiting task holds a slot that another might use. */
const LONGEST_WAIT = 10;
const ACTIVITY_KEPT = 50;

interface Holder {
  worker: Member;
  pass: string;
  since: Millis;
  heardAt: Millis;
}

/** One claimed task, from its offer to its result. At most one worker holds it at a time. */
export class Assignment {
  readonly task: Task;
  readonly depot: Depot;
  readonly needs: Needs;
  readonly result: Promise<Result>;
  readonly secrets: string[];
  holder: Holder | undefined;
  readonly #controls: Controls;
  readonly #stall: Millis;
  readonly #log: TaskLog;
  readonly #since = Date.now();
  #finish: (result: Result) => void = () => {};
  #takers = 0;
  #stoppedAt: Millis | undefined;

  constructor(depot: Depot, task: Task, controls: Controls, terms: { stall: Millis; secrets: string[] }) {
    const { config, git } = depot.loop;
    this.task = task;
    this.depot = depot;
    this.needs = {
      role: task.role,
      engine: engineFor(config, task.override ?? roleOverride(config, task.role)).kind,
      repository: task.repository,
    };
    this.secrets = terms.secrets;
    this.#controls = controls;
    this.#stall = terms.stall;
    this.#log = new TaskLog(git.stateDir, task, (text) => redact(text, this.secrets));
    this.result = new Promise<Result>((resolve) => {
      this.#finish = resolve;
    }).finally(() => this.#log.close().catch(() => controls.onActivity("could not write the task's log")));
    this.say(`waiting for a worker that takes ${this.#wanted}`);
  }

  get stopping(): boolean {
    return this.#controls.signal.aborted;
  }

  get isOpen(): boolean {
    return !this.stopping && !this.#isHeld && this.#takers < MOST_TAKERS;
  }

  /** Returns the new pass, which voids any earlier one. */
  giveTo(worker: Member): string {
    this.say(this.holder ? `${worker.id} takes over from ${this.holder.worker.id}` : `taken by ${worker.id}`);
    this.#takers += 1;
    this.holder = { worker, pass: randomBytes(24).toString("hex"), since: Date.now(), heardAt: Date.now() };
    return this.holder.pass;
  }

  hear({ log, activity }: Progress): void {
    if (this.holder) this.holder.heardAt = Date.now();
    for (const entry of log) this.#log.append(entry);
    for (const line of activity.slice(-ACTIVITY_KEPT)) this.#show(line);
  }

  say(line: string): void {
    this.#log.append(line);
    this.#show(line);
  }

  deliver(result: Result): void {
    const interrupted = this.stopping && result.outcome.kind === "postponed" && !result.outcome.pause;
    this.#finish(interrupted ? { ...result, outcome: { kind: "released" } } : result);
  }

  end(outcome: Outcome): void {
    if ("detail" in outcome) this.say(outcome.detail);
    this.deliver({
      version: 1,
      task: this.task.id,
      number: this.task.issue.number,
      usage: NO_USAGE,
      outcome,
    });
  }

  /** How the task ends, if there is no sense in waiting for it any longer. */
  verdict(hasTakers: boolean): Outcome | undefined {
    const { holder, task } = this;
    const now = Date.now();
    if (this.stopping) {
      this.#stoppedAt ??= now;
      return this.#isHeld && now - this.#stoppedAt < 2 * this.#stall ? undefined : { kind: "released" };
    }
    if (holder && this.#isHeld) {
      const late = now - holder.since > task.budget.minutes * MINUTE + OVERTIME;
      return late
        ? { kind: "failed", detail: `The worker ${holder.worker.id} ran past the task's time.` }
        : undefined;
    }
    if (this.#takers >= MOST_TAKERS)
      return { kind: "failed", detail: `${MOST_TAKERS} workers died on this task.` };
    const waited = now - (holder ? holder.heardAt + this.#stall : this.#since);
    if (waited < (hasTakers ? LONGEST_WAIT : 1) * this.#stall) return undefined;
    const detail = hasTakers
      ? `No worker that takes ${this.#wanted} came free. Add workers, and check that they and the dashboard reach the same Redis.`
      : `No worker takes ${this.#wanted}. Start one with \`repo-ai worker\`.`;
    return { kind: "postponed", detail };
  }

  get #isHeld(): boolean {
    return !!this.holder && Date.now() - this.holder.heardAt < this.#stall;
  }

  get #wanted(): string {
    const { role, engine, repository } = this.needs;
    return `${role} with ${engine} in ${repository}`;
  }

  #show(line: string): void {
    this.#controls.onActivity(cut(oneLine(hideExact(line, this.secrets)), 200));
  }
}
