import type { Millis } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import type { Checkout } from "../../git/checkout.ts";
import { readLogs } from "../task/read-logs.ts";
import { type Client, isGone } from "./client.ts";
import type { Progress } from "./protocol.ts";

/** Sends a task's log and activity as they grow. The answers say whether the task is still wanted. */
export class Uplink {
  readonly #client: Client;
  readonly #checkout: Checkout;
  readonly #task: Task;
  readonly #stall: Millis;
  readonly #stop = new AbortController();
  readonly #since = Date.now();
  readonly #activity: string[] = [];
  #heardAt = Date.now();
  #sent = 0;

  constructor(client: Client, checkout: Checkout, task: Task, stall: Millis) {
    this.#client = client;
    this.#checkout = checkout;
    this.#task = task;
    this.#stall = stall;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** By then the task is another worker's, and an agent here would spend money for nothing. */
  get isCutOff(): boolean {
    return Date.now() - this.#heardAt > 2 * this.#stall;
  }

  note(line: string): void {
    this.#activity.push(line);
  }

  async send(): Promise<void> {
    try {
      const entries = (await readLogs(this.#checkout, this.#task.issue.number)).filter(
        ({ task, index, at }) => task === this.#task.id && index > this.#sent && at >= this.#since,
      );
      const progress: Progress = {
        log: entries.map(({ text }) => text),
        activity: this.#activity.splice(0).slice(-50),
      };
      const { stop } = await this.#client.json<{ stop: boolean }>("progress", progress, this.#stall);
      this.#heardAt = Date.now();
      this.#sent = entries.at(-1)?.index ?? this.#sent;
      if (stop) this.#stop.abort();
    } catch (error) {
      if (isGone(error) || this.isCutOff) this.#stop.abort();
    }
  }
}
