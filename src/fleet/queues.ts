import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { SECOND } from "../core/time.ts";
import type { Hint } from "../loop/consign/protocol.ts";

const JOB_OPTIONS = {
  attempts: 3,
  backoff: { type: "exponential", delay: SECOND },
  removeOnComplete: true,
  removeOnFail: { count: 100 },
};

/** The dashboard's end of BullMQ. Nothing here is a record: whatever Redis loses is offered again. */
export class Queues {
  readonly #redis: Redis;
  readonly #open = new Map<string, Queue<Hint>>();

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** Adds the task unless the queue has it. Resolves to the reason, if BullMQ has given up on it. */
  async offer(name: string, task: string, takers: number): Promise<string | undefined> {
    // Commands would pile up for as long as the outage lasts.
    if (this.#redis.status !== "ready") return undefined;
    const queue = this.#queue(name);
    // A worker that is cut off from the dashboard alone keeps its job locked, so the next taker gets one of its own.
    const jobId = `${task}-${takers}`;
    const job = await queue.getJob(jobId);
    if (!job) await queue.add("task", { task }, { ...JOB_OPTIONS, jobId });
    return job?.finishedOn ? job.failedReason : undefined;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map((queue) => queue.close()));
    this.#redis.disconnect();
  }

  #queue(name: string): Queue<Hint> {
    // The connection reports its own outages.
    const queue =
      this.#open.get(name) ?? new Queue<Hint>(name, { connection: this.#redis }).on("error", () => {});
    this.#open.set(name, queue);
    return queue;
  }
}
