import type { Millis } from "../../core/model/basics.ts";
import { HOUR, MINUTE } from "../../core/time.ts";
import type { StoredFile } from "../stored-file.ts";
import type { Clock } from "../transport/clock.ts";

/** `content` is an issue, pull request, comment or review. `requests` are those that write. */
type Kind = "content" | "requests";

/** When each token that is still out was taken, oldest first. */
export type Taken = Record<Kind, Millis[]>;

/** GitHub allows 80 and 500 pieces of content. A write is 5 of the 900 points a minute that polls share. */
const BUCKETS: { kind: Kind; size: number; refill: number }[] = [
  { kind: "content", size: 72, refill: MINUTE },
  { kind: "content", size: 450, refill: HOUR },
  { kind: "requests", size: 120, refill: MINUTE },
];

export type Pacer = Pick<Pace, "restore" | "readyAt" | "take">;

export const UNPACED: Pacer = { restore: async () => {}, readyAt: () => 0, take: async () => {} };

/**
 * Token buckets under GitHub's secondary limits. A token comes back one whole period after it was taken, so
 * a full burst is allowed and yet no period holds more than a bucket's size.
 */
export class Pace {
  readonly #file: StoredFile<Taken>;
  readonly #clock: Clock;
  #taken: Taken = { content: [], requests: [] };
  #saving = Promise.resolve();

  constructor(file: StoredFile<Taken>, clock: Clock) {
    this.#file = file;
    this.#clock = clock;
  }

  /** Catches up with earlier processes, and with others that share the cache. */
  async restore(): Promise<void> {
    const before = this.#taken;
    await this.#saving;
    const stored = await this.#file.read();
    // Another repository's writer may have taken a token meanwhile.
    if (stored && this.#taken === before) this.#taken = stored;
  }

  /** The earliest time for one request that creates this many pieces of content. */
  readyAt(content: number): Millis {
    const wanted = { content, requests: 1 };
    const returns = BUCKETS.map(({ kind, size, refill }) => {
      const lastToReturn = wanted[kind] > 0 ? this.#taken[kind].at(wanted[kind] - size - 1) : undefined;
      return lastToReturn === undefined ? 0 : Math.min(lastToReturn, this.#clock.now()) + refill;
    });
    return Math.max(...returns);
  }

  take(content: number): Promise<void> {
    const now = this.#clock.now();
    // Times in the future are left from before a correction of the clock.
    const stillOut = (kind: Kind, period: number) =>
      this.#taken[kind].filter((at) => at > now - period).map((at) => Math.min(at, now));
    this.#taken = {
      content: [...stillOut("content", HOUR), ...Array<Millis>(content).fill(now)],
      requests: [...stillOut("requests", MINUTE), now],
    };
    this.#saving = this.#file.write(this.#taken);
    return this.#saving;
  }
}
