import type { Board } from "../board.ts";
import type { Decision } from "../item.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Job } from "../model/ledger.ts";
import { REASONS } from "../reasons.ts";
import type { Step } from "./advance.ts";

const CROWDED: Decision = { reason: "awaiting-human-limit" };
const NO_SLOT: Decision = { reason: "no-slot" };

/** How much more work may be in flight, and which files the work in flight has named. */
export class Slots {
  readonly #crowded: boolean;
  readonly #namedBy = new Map<string, ItemNumber>();
  #free: number;

  constructor({ config }: Board, steps: Step[]) {
    const live = steps
      .map(({ item, decision }) => ({ job: item.job, turn: REASONS[decision.reason].turn }))
      .filter(({ turn }) => turn !== "nobody");
    const withPeople = live.filter(({ turn }) => turn === "person");
    this.#crowded = withPeople.filter(({ job }) => job.pull !== undefined).length >= config.maxAwaitingHuman;
    this.#free = config.maxInFlight - (live.length - withPeople.length);
    for (const { job } of live) if (!job.stop) this.#name(job);
  }

  full(): Decision | undefined {
    if (this.#crowded) return CROWDED;
    return this.#free > 0 ? undefined : NO_SLOT;
  }

  overlap({ paths }: Job): Decision | undefined {
    const shared = paths.find((path) => this.#namedBy.has(path));
    if (shared === undefined) return undefined;
    return { reason: "overlap", detail: `${shared}, with #${this.#namedBy.get(shared)}` };
  }

  take(job?: Job): void {
    this.#free -= 1;
    if (job) this.#name(job);
  }

  #name({ paths, number }: Job): void {
    for (const path of paths) if (!this.#namedBy.has(path)) this.#namedBy.set(path, number);
  }
}
