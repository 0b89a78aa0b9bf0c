import { LoopError } from "../core/errors.ts";
import { EMPTY_LEDGER, parseLedger, seal } from "../core/ledger/document.ts";
import type { Millis, Sha } from "../core/model/basics.ts";
import type { Ledger } from "../core/model/ledger.ts";
import type { LedgerPush, LedgerPushOutcome, StoredLedger } from "../git/ledger-ref.ts";
import type { Repo } from "./repo.ts";

/** A proposed ledger, with the work branch that must be pushed in the same breath. */
export interface Draft {
  ledger: Ledger;
  branch?: LedgerPush["branch"];
  gallery?: LedgerPush["gallery"];
}

export type BranchRefusal = Extract<LedgerPushOutcome, { state: "branch-moved" | "refused" }>;

interface Surroundings {
  now(): Millis;
  newId(): string;
  /** Waits a random while of at most this long, so that racing loops fall out of step. */
  backOff(most: number): Promise<void>;
}

const MOST_LOSSES = 30;
const MOST_FAILURES = 3;

/** The ledger on the remote, changed by compare-and-swap. One read or swap runs at a time. */
export class LedgerStore {
  readonly #repo: Repo;
  readonly #around: Surroundings;
  #known: { commit?: Sha; ledger: Ledger } | undefined;
  #deferred: ((ledger: Ledger) => Ledger)[] = [];
  #batch: { proposals: ((ledger: Ledger) => Draft)[]; landed: Promise<{ drafts: Draft[] }> } | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(repo: Repo, around: Surroundings) {
    this.#repo = repo;
    this.#around = around;
  }

  read(): Promise<Ledger> {
    return this.#inTurn(async () => {
      await this.#fetch();
      return this.last();
    });
  }

  /** The ledger as this process last saw it. */
  last(): Ledger {
    return this.#deferred.reduce((ledger, change) => change(ledger), this.#known?.ledger ?? EMPTY_LEDGER);
  }

  /** A guess at the ledger that needs no network, good only for deciding what to read from GitHub early. */
  async guess(): Promise<Ledger> {
    if (this.#known) return this.last();
    try {
      return parseStored(await this.#repo.readLastLedger()).ledger;
    } catch {
      return EMPTY_LEDGER;
    }
  }

  /** Lets a change ride on the next swap. Until then only the writer's lease keeps others from needing it. */
  defer(change: (ledger: Ledger) => Ledger): void {
    const before = this.last();
    if (change(before) !== before) this.#deferred.push(change);
  }

  /** Swaps, and pushes what was deferred even if `change` changes nothing. */
  async flush(change: (ledger: Ledger) => Ledger): Promise<void> {
    await this.swap((ledger) => ({
      ledger: this.#deferred.length > 0 ? { ...change(ledger) } : change(ledger),
    }));
  }

  /** Calls `propose` anew for each ledger that it has to be tried on, and returns the draft that landed. */
  swap<Proposed extends Draft>(
    propose: (ledger: Ledger) => Proposed,
  ): Promise<Proposed & { refusal?: BranchRefusal }> {
    return this.#inTurn(() => this.#swap(propose));
  }

  /** For a draft without a branch. All that wait for their turn go in one push, each built on the one before. */
  async swapTogether<Proposed extends Draft>(
    propose: (ledger: Ledger) => Proposed,
  ): Promise<Proposed & { refusal?: never }> {
    this.#batch ??= this.#openBatch();
    const { proposals, landed } = this.#batch;
    const place = proposals.push(propose) - 1;
    return (await landed).drafts[place] as Proposed & { refusal?: never };
  }

  #openBatch() {
    const proposals: ((ledger: Ledger) => Draft)[] = [];
    const landed = this.#inTurn(() => {
      this.#batch = undefined;
      return this.#swap((before) => {
        const drafts: Draft[] = [];
        for (const propose of proposals) drafts.push(propose(drafts.at(-1)?.ledger ?? before));
        return { ledger: drafts.at(-1)?.ledger ?? before, drafts };
      });
    });
    return { proposals, landed };
  }

  async #swap<Proposed extends Draft>(propose: (ledger: Ledger) => Proposed) {
    if (!this.#known) await this.#fetch();
    // A push that seemed to fail can land at any time, even after the next one was sent.
    const sent = new Map<string, { draft: Proposed; carried: number }>();
    const landed = ({ draft, carried }: { draft: Proposed; carried: number }) => {
      this.#deferred.splice(0, carried);
      return draft;
    };

    for (let failures = 0; ; ) {
      const before = this.last();
      const draft = propose(before);
      if (draft.ledger === before) return draft;

      const id = this.#around.newId();
      const attempt = { draft, carried: this.#deferred.length };
      const text = JSON.stringify(seal(draft.ledger, id, this.#around.now()));
      sent.set(id, attempt);
      const expected = this.#known?.commit;
      const outcome = await this.#repo.pushLedger({
        expected,
        text,
        branch: draft.branch,
        gallery: draft.gallery,
      });
      if (outcome.state === "landed") {
        this.#known = parseStored({ commit: outcome.commit, text });
        return landed(attempt);
      }

      await this.#around.backOff(Math.min(1000, 40 * sent.size));
      const { swaps } = await this.#fetch();
      const earlier = swaps.map((swap) => sent.get(swap)).find(Boolean);
      if (earlier) return landed(earlier);
      // Servers word a lost race in many ways, so a refusal is believed only if no other swap got in first.
      const refused = outcome.state === "refused" && this.#known?.commit === expected;
      if (refused && outcome.ref === "ledger") throw ledgerRefused(outcome.detail);
      if (refused || outcome.state === "branch-moved") return { ...draft, refusal: outcome };
      if (outcome.state === "unsure" && ++failures >= MOST_FAILURES) throw unavailable(outcome.detail);
      if (sent.size >= MOST_LOSSES) throw unavailable("other loops kept changing it first");
    }
  }

  async #fetch(): Promise<Ledger> {
    const stored = await this.#repo.fetchLedger();
    if (!this.#known || stored?.commit !== this.#known.commit) this.#known = parseStored(stored);
    return this.#known.ledger;
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}

function parseStored(stored: StoredLedger | undefined): { commit?: Sha; ledger: Ledger } {
  return stored ? { commit: stored.commit, ledger: parseLedger(stored.text) } : { ledger: EMPTY_LEDGER };
}

function ledgerRefused(detail: string): LoopError {
  return new LoopError("ledger-refused", `The remote refused the ledger: ${detail}`, {
    hint: "The token needs write access to the repository's contents.",
  });
}

function unavailable(detail: string): LoopError {
  return new LoopError("ledger-unavailable", `The ledger could not be updated: ${detail}`, {
    hint: "Try again in a moment.",
    temporary: true,
  });
}
