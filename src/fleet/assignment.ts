import { randomBytes } from "node:crypto";
import { messageOf } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Outcome, Result, Task } from "../core/model/task.ts";
import { type Needs, renderNeeds } from "../core/sharing/staffing.ts";
import { engineFor, roleOverride } from "../core/steering/engines.ts";
import { cut, oneLine } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import { NO_USAGE } from "../core/usage.ts";
import type { Depot } from "../loop/consign/depot.ts";
import { ACTIVITY_KEPT, type Heard, type Hello, type Progress } from "../loop/consign/protocol.ts";
import { type Entry, type Holder, keyOf, type Register } from "../loop/consign/register.ts";
import type { Controls } from "../loop/task/bench.ts";
import { hideExact, redact } from "../loop/task/secrets.ts";
import { TaskLog } from "../loop/task/task-log.ts";

const MOST_TAKERS = 3;
/** For the checks and the upload that follow the agent. */
const OVERTIME = 10 * MINUTE;
/** In stall times. A waiting task holds money, and one of its repository's `maxAgents`. */
const LONGEST_WAIT = 10;

/** The state of the workers that suit a task. */
export type Supply = "none" | "busy" | "free";

interface Terms {
  stall: Millis;
  secrets: string[];
  register: Register;
}

/** One claimed task, from its offer to its result. At most one worker holds it at a time. */
export class Assignment {
  readonly task: Task;
  readonly depot: Depot;
  readonly needs: Needs;
  readonly result: Promise<Result>;
  readonly secrets: string[];
  readonly #controls: Controls;
  readonly #terms: Terms;
  readonly #log: TaskLog;
  #entry: Entry;
  #finish: (result: Result) => void = () => {};
  #isOver = false;
  /** When its holder was last heard, or else when the wait for one began. */
  #heardAt = Date.now();
  #logged = 0;
  #stoppedAt: Millis | undefined;

  constructor(depot: Depot, task: Task, controls: Controls, terms: Terms) {
    const { config, git, checkout, owner } = depot.loop;
    this.task = task;
    this.depot = depot;
    this.needs = {
      role: task.role,
      engine: engineFor(config, task.override ?? roleOverride(config, task.role)).kind,
      repository: task.repository,
    };
    this.secrets = terms.secrets;
    this.#controls = controls;
    this.#terms = terms;
    this.#log = new TaskLog(git.stateDir, task, (text) => redact(text, this.secrets));
    this.result = new Promise<Result>((resolve) => {
      this.#finish = resolve;
    }).finally(() => this.#log.close().catch(() => controls.onActivity("could not write the task's log")));

    this.#entry = terms.register.find(task.id) ?? { task, clone: checkout.gitDir, takers: 0 };
    const { holder } = this.#entry;
    // The time without a dashboard is not the worker's to answer for.
    void this.#note({ process: owner.process, holder: holder && { ...holder, since: Date.now() } });
    this.say(
      holder ? `still with ${holder.id}` : `waiting for a worker that takes ${renderNeeds(this.needs)}`,
    );
  }

  get holder(): Holder | undefined {
    return this.#entry.holder;
  }

  get takers(): number {
    return this.#entry.takers;
  }

  get isOpen(): boolean {
    return !this.#isOver && !this.#stopping && !this.#isHeld && this.takers < MOST_TAKERS;
  }

  /** Returns the new pass, which voids any earlier one. */
  async giveTo({ id, instance }: Hello): Promise<string> {
    const pass = randomBytes(24).toString("hex");
    this.say(this.holder ? `${id} takes over from ${this.holder.id}` : `taken by ${id}`);
    this.#heardAt = Date.now();
    this.#logged = 0;
    await this.#note({
      takers: this.takers + 1,
      holder: { id, instance, key: keyOf(pass), since: Date.now() },
    });
    return pass;
  }

  hear({ log, after, upTo, activity }: Progress): Heard {
    this.#heardAt = Date.now();
    if (after === this.#logged) {
      for (const entry of log) this.#log.append(entry);
      this.#logged = upTo;
    }
    for (const line of activity.slice(-ACTIVITY_KEPT)) this.#show(line);
    return { stop: this.#stopping, logged: this.#logged };
  }

  say(line: string): void {
    this.#log.append(line);
    this.#show(line);
  }

  /** Once this resolves, the result is on the disk and the worker may forget it. */
  deliver(result: Result): Promise<void> {
    return this.#close({ ...result, lostRuns: this.takers - 1 });
  }

  end(outcome: Outcome): void {
    const { id, issue } = this.task;
    if ("detail" in outcome) this.say(outcome.detail);
    const lostRuns = this.takers;
    void this.#close({ version: 1, task: id, number: issue.number, usage: NO_USAGE, lostRuns, outcome });
  }

  /** How the task ends, if there is no sense in waiting for it any longer. */
  verdict(supply: Supply): Outcome | undefined {
    const { holder, task } = this;
    const { stall } = this.#terms;
    const now = Date.now();
    if (this.#stopping) {
      this.#stoppedAt ??= now;
      return this.#isHeld && now - this.#stoppedAt < 2 * stall ? undefined : { kind: "released" };
    }
    if (holder && this.#isHeld) {
      const late = now - holder.since > task.budget.minutes * MINUTE + OVERTIME;
      return late
        ? { kind: "failed", detail: `The worker ${holder.id} ran past the task's time.` }
        : undefined;
    }
    if (this.takers >= MOST_TAKERS)
      return { kind: "failed", detail: `${MOST_TAKERS} workers died on this task.` };
    const waited = now - this.#heardAt - (holder ? stall : 0);
    if (waited < (supply === "none" ? 1 : LONGEST_WAIT) * stall) return undefined;
    // The next tick says that it has no worker, or weighs it against the tasks that have become due since.
    if (supply !== "free") return { kind: "released" };
    const detail =
      "A worker is free, but did not ask for the task. Check that it and the dashboard reach the same Redis.";
    return { kind: "postponed", detail };
  }

  async #close(given: Result): Promise<void> {
    if (this.#isOver) return;
    this.#isOver = true;
    const interrupted = this.#stopping && given.outcome.kind === "postponed" && !given.outcome.pause;
    const result: Result = interrupted ? { ...given, outcome: { kind: "released" } } : given;
    await this.#note({ result });
    this.#finish(result);
  }

  get #stopping(): boolean {
    return this.#controls.signal.aborted;
  }

  get #isHeld(): boolean {
    return !!this.holder && Date.now() - this.#heardAt < this.#terms.stall;
  }

  /** The entry matters only if this process dies, so the task goes on without it. */
  #note(change: Partial<Entry>): Promise<void> {
    this.#entry = { ...this.#entry, ...change };
    return this.#terms.register
      .write(this.#entry)
      .catch((error: unknown) => this.say(`could not note the task on the disk: ${messageOf(error)}`));
  }

  #show(line: string): void {
    this.#controls.onActivity(cut(oneLine(hideExact(line, this.secrets)), 200));
  }
}
