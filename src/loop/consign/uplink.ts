import type { Millis } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import type { Checkout } from "../../git/checkout.ts";
import { readLogs } from "../task/read-logs.ts";
import { type Client, isGone } from "./client.ts";
import { ACTIVITY_KEPT, type Heard, type Progress } from "./protocol.ts";

/** In stall times. A dashboard that restarts is back by then. Otherwise the task may be another worker's. */
const LONGEST_ALONE = 10;

/** Sends a task's log and activity as they grow. The answers say whether the task is still wanted. */
export class Uplink {
  /** The dashboard has said that the task is not this worker's. */
  isDisowned = false;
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

  note(line: string): void {
    this.#activity.push(line);
  }

  async send(): Promise<void> {
    const after = this.#sent;
    try {
      const entries = (await readLogs(this.#checkout, this.#task.issue.number)).filter(
        ({ task, index, at }) => task === this.#task.id && index > after && at >= this.#since,
      );
      const progress: Progress = {
        log: entries.map(({ text }) => text),
        after,
        upTo: entries.at(-1)?.index ?? after,
        activity: this.#activity.splice(0).slice(-ACTIVITY_KEPT),
      };
      const { stop, logged } = await this.#client.json<Heard>("progress", progress, this.#stall);
      this.#heardAt = Date.now();
      this.#sent = logged;
      if (stop) this.#stop.abort();
      if (logged < after) await this.send();
    } catch (error) {
      this.isDisowned ||= isGone(error);
      if (this.isDisowned || Date.now() - this.#heardAt > LONGEST_ALONE * this.#stall) this.#stop.abort();
    }
  }
}
