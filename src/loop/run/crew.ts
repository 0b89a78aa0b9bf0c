import { setTimeout as sleep } from "node:timers/promises";
import { isTemporary } from "../../core/errors.ts";
import { findClaim, inheritClaims } from "../../core/ledger/claims.ts";
import type { Millis } from "../../core/model/basics.ts";
import type { Ledger } from "../../core/model/ledger.ts";
import type { Result, Task } from "../../core/model/task.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import { NO_USAGE } from "../../core/usage.ts";
import type { Loop } from "../loop.ts";
import { type Reported, report, type Vet } from "../report.ts";
import type { RunEvent } from "./events.ts";

export interface Worker {
  run(task: Task, options: { signal: AbortSignal; onActivity(line: string): void }): Promise<Result>;
  vet: Vet;
  /** For a worker whose tasks go on when their loop has died. */
  estate?: Estate;
}

export interface Estate {
  /** Tasks that an earlier loop began and never reported. `run` takes each up where it stands. */
  tasks(): Task[];
  /** The ledger has this task's result. */
  forget(id: string): Promise<void>;
}

/** How long a commit that cannot be published holds its claim, while the ledger itself can be written. */
const PUBLISHING_PATIENCE = 10 * MINUTE;

interface Hooks {
  onEvent(event: RunEvent): void;
  /** A task is over. With an error, the loop cannot go on. */
  onDone(error?: unknown): void;
}

/** The tasks that this process is running, each from its claim to its recorded result. */
export class Crew {
  readonly #loop: Loop;
  readonly #worker: Worker;
  readonly #hooks: Hooks;
  readonly #running = new Map<string, { task: Task; abort: AbortController; done: Promise<void> }>();
  readonly #closing = new AbortController();

  constructor(loop: Loop, worker: Worker, hooks: Hooks) {
    this.#loop = loop;
    this.#worker = worker;
    this.#hooks = hooks;
  }

  get tasks(): Task[] {
    return [...this.#running.values()].map(({ task }) => task);
  }

  start(task: Task): void {
    const abort = new AbortController();
    this.#hooks.onEvent({ kind: "started", task });
    // A task whose claim was ended may still be saving its work in the same workspace.
    const leaving = [...this.#running.values()].filter(
      (other) => other.task.workspace === task.workspace && !this.#holds(other.task.id),
    );
    const done = Promise.all(leaving.map((other) => other.done))
      .then(() => this.#work(task, abort.signal))
      .then(
        () => undefined,
        (error: unknown) => error,
      )
      .then((error) => {
        this.#running.delete(task.id);
        this.#hooks.onDone(error);
      });
    this.#running.set(task.id, { task, abort, done });
  }

  /** It must come before the board is read, which would take their claims for orphans. */
  async inherit(): Promise<void> {
    const { ledger, github, config, owner } = this.#loop;
    const tasks = this.#worker.estate?.tasks().filter(({ id }) => !this.#running.has(id)) ?? [];
    if (tasks.length === 0) return;
    const ids = tasks.map(({ id }) => id);
    await ledger.read();
    await ledger.swap((current) => ({
      ledger: inheritClaims(current, ids, owner, { now: github.now(), config }),
    }));
    for (const task of tasks) this.start(task);
    // Those that have lost their claims still have spend to settle.
    this.stopUnclaimed();
  }

  stop(id: string): void {
    this.#running.get(id)?.abort.abort();
  }

  /** Stops agents whose claims were ended by a person or by another loop. */
  stopUnclaimed(): void {
    for (const id of this.#running.keys()) if (!this.#holds(id)) this.stop(id);
  }

  /** Gives back claims that landed although their push seemed to fail, and that nobody is running. */
  async releaseStrays({ jobs }: Ledger): Promise<void> {
    const { machine, process } = this.#loop.owner;
    for (const { number, claims } of Object.values(jobs)) {
      const strays = claims.filter(
        ({ id, owner }) => owner.machine === machine && owner.process === process && !this.#running.has(id),
      );
      for (const { id } of strays) {
        await report(
          this.#loop,
          { version: 1, task: id, number, usage: NO_USAGE, outcome: { kind: "released" } },
          this.#worker.vet,
        );
      }
    }
  }

  /** Stops every agent, and waits until its work is saved and its claim released. */
  async close(): Promise<void> {
    this.#closing.abort();
    const running = [...this.#running.values()];
    for (const { abort } of running) abort.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  #holds(id: string): boolean {
    return findClaim(this.#loop.ledger.last(), id) !== undefined;
  }

  async #work(task: Task, signal: AbortSignal): Promise<void> {
    const { onEvent } = this.#hooks;
    const result = await this.#worker.run(task, {
      signal,
      onActivity: (line) => onEvent({ kind: "activity", task, line }),
    });
    const reported = await this.#report(result);
    await this.#worker.estate?.forget(task.id);
    onEvent({ kind: "finished", task, ...reported });
  }

  /** A result has been paid for, so an outage is waited out rather than the task run again. */
  async #report(result: Result): Promise<Reported> {
    const { github } = this.#loop;
    const { signal } = this.#closing;
    const giveUpAt = github.now() + PUBLISHING_PATIENCE;
    for (let pause = SECOND; ; pause = Math.min(2 * pause, MINUTE)) {
      try {
        return await this.#reportOnce(result, giveUpAt);
      } catch (error) {
        if (!isTemporary(error) || signal.aborted) throw error;
        this.#hooks.onEvent({ kind: "trouble", message: error.message, until: github.now() + pause });
        await sleep(pause, undefined, { signal }).catch(() => {});
      }
    }
  }

  /** Some trouble only looks temporary: a base branch that is gone, or a push that a proxy always cuts off. */
  async #reportOnce(result: Result, giveUpAt: Millis): Promise<Reported> {
    const { vet } = this.#worker;
    try {
      return await report(this.#loop, result, vet);
    } catch (error) {
      if (!isTemporary(error) || result.outcome.kind !== "built" || this.#loop.github.now() < giveUpAt)
        throw error;
      const detail = `The work is saved, but could not be published. ${error.message}`;
      return report(this.#loop, { ...result, outcome: { kind: "postponed", detail } }, vet);
    }
  }
}
