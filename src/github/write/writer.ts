import { setTimeout as delay } from "node:timers/promises";
import { LoopError } from "../../core/errors.ts";
import type { Millis } from "../../core/model/basics.ts";
import type { WriteOutcome } from "../../core/model/write.ts";
import { renderUtcTime } from "../../core/time.ts";
import type { Context } from "../context.ts";
import type { ApiAction } from "../github.ts";
import { Gate } from "../transport/gate.ts";
import type { Pause } from "../transport/pause.ts";
import { checkMerge } from "./check-merge.ts";
import { labelsOf, readMissingIds } from "./ids.ts";
import { deferredBy, outcomeOfFailure } from "./outcomes.ts";
import type { Pacer } from "./pace.ts";
import { sendBatch } from "./send-batch.ts";

const CONTENT: ApiAction["kind"][] = ["create-comment", "create-issue", "create-pull", "post-review"];
const SENT_ALONE: ApiAction["kind"][] = ["merge", "rerun-checks"];

/** GitHub ends a request after 10 s, which would leave every write in it unsure. Content is the slow part. */
const MOST_WRITES = 20;
const MOST_CONTENT = 6;

/** Makes writes in order, one request at a time, and never a second time. */
export class Writer {
  readonly #context: Context;
  readonly #pace: Pacer;
  readonly #pause: Pause;
  readonly #serial = new Gate(1);

  constructor(context: Context, pace: Pacer, pause: Pause) {
    this.#context = context;
    this.#pace = pace;
    this.#pause = pause;
  }

  execute(actions: ApiAction[], until: Millis): Promise<WriteOutcome[]> {
    return this.#serial.pass(async () => {
      const outcomes: WriteOutcome[] = [];
      await this.#pace.restore();
      let inFlight: ApiAction[] = [];
      try {
        while (outcomes.length < actions.length) {
          const batch = this.#nextBatch(actions.slice(outcomes.length));
          const settled = await this.#prepare(batch, until);
          inFlight = batch;
          outcomes.push(...(settled ? [settled] : await this.#send(batch, until)));
          inFlight = [];
        }
      } catch (error) {
        // After a limit, an outage or the end of the lease, nothing more is sent.
        outcomes.push(...inFlight.map(() => outcomeOfFailure(error)));
        outcomes.push(...actions.slice(outcomes.length).map(() => deferredBy(error)));
      }
      return outcomes;
    });
  }

  /** As many from the front as one request can take now, and at least one. */
  #nextBatch(actions: ApiAction[]): ApiAction[] {
    const batch = actions.slice(0, 1);
    for (const action of actions.slice(1, MOST_WRITES)) {
      const longer = [...batch, action];
      const content = contentIn(longer);
      const needsNewLabel = batch.some(
        (earlier) => earlier.kind === "create-label" && labelsOf(action).includes(earlier.name.toLowerCase()),
      );
      if (needsNewLabel || longer.some(({ kind }) => SENT_ALONE.includes(kind))) break;
      if (content > MOST_CONTENT || this.#pace.readyAt(content) > this.#context.clock.now()) break;
      batch.push(action);
    }
    return batch;
  }

  /** The waiting and reading that come before a batch. Gives the outcome of a merge that must not be sent. */
  async #prepare(batch: ApiAction[], until: Millis): Promise<WriteOutcome | undefined> {
    if (this.#pause.until()) throw this.#pause.error();
    await this.#takeTurn(contentIn(batch), until);
    await readMissingIds(this.#context, batch, until);
    const [first] = batch;
    return first?.kind === "merge" ? checkMerge(this.#context, first, until) : undefined;
  }

  /** Other repositories share the pace, so nothing is awaited between the last look at it and the taking. */
  async #takeTurn(content: number, until: Millis): Promise<void> {
    const { clock } = this.#context;
    for (let waited = 0; ; ) {
      const readyAt = this.#pace.readyAt(content);
      if (readyAt <= Math.max(clock.now(), waited)) break;
      if (readyAt >= until) throw tooFast(readyAt);
      await delay(readyAt - clock.now());
      waited = readyAt;
    }
    if (clock.now() < until) await this.#pace.take(content);
  }

  async #send(batch: ApiAction[], until: Millis): Promise<WriteOutcome[]> {
    try {
      return await sendBatch(this.#context, batch, until);
    } finally {
      for (const action of batch) if ("on" in action) this.#context.cache.forget(action.on.number);
    }
  }
}

function contentIn(batch: ApiAction[]): number {
  return batch.filter(({ kind }) => CONTENT.includes(kind)).length;
}

function tooFast(readyAt: Millis): LoopError {
  const message = `Writes wait until ${renderUtcTime(readyAt)}, to stay under GitHub's secondary limits.`;
  return new LoopError("writes-paced", message, { hint: "A later tick makes them.", temporary: true });
}
