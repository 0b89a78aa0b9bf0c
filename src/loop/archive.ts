import { join } from "node:path";
import type { ItemNumber } from "../core/model/basics.ts";
import type { Job, Ledger } from "../core/model/ledger.ts";
import type { Status } from "../core/model/plan.ts";
import { parseState, readText, writeAtomically } from "../git/files.ts";
import { keyOf } from "./hub/folders.ts";

/** What the ledger never has of a job, or drops once it is over. */
type Remains = Pick<Job, "change" | "verdicts" | "evidence"> & { title: string };

/** One repository's finished work, for as long as its ledger lists it. It is only shown, and decides nothing. */
export class Archive {
  /** Resolves once the file is read, and all that was noted is written. */
  settled: Promise<void>;
  readonly #path: string | undefined;
  #jobs: Record<ItemNumber, Remains> = {};
  /** Which endings the file has. */
  #stored = "";

  /** Without `dataDir`, it lasts as long as the process. */
  constructor(repository: string, dataDir?: string) {
    this.#path = dataDir && join(dataDir, "finished", `${keyOf(repository)}.json`);
    this.settled = this.#load().catch(ignore);
  }

  titleOf(number: ItemNumber): string | undefined {
    return this.#jobs[number]?.title;
  }

  /** A job with what it had before it was tidied. */
  restore(job: Job): Job {
    const remains = job.end?.tidied && this.#jobs[job.number];
    return remains ? { ...job, ...remains } : job;
  }

  /** One tick can end a job and tidy it, so this takes the ledger from before the tick and from after it. */
  note(items: Status[], before: Ledger, after: Ledger): void {
    for (const { number, title } of items) {
      const job = before.jobs[number];
      if (!job || job.end?.tidied) continue;
      this.#jobs[number] = { title, change: job.change, verdicts: job.verdicts, evidence: job.evidence };
    }
    const endings = JSON.stringify(Object.values(after.jobs).flatMap(({ end }) => end?.at ?? []));
    if (endings === this.#stored) return;
    this.#stored = endings;
    this.settled = this.settled.then(() => this.#store(after)).catch(ignore);
  }

  async #load(): Promise<void> {
    const stored = parseState<Record<ItemNumber, Remains>>(this.#path && (await readText(this.#path)));
    this.#jobs = { ...stored, ...this.#jobs };
  }

  async #store({ jobs }: Ledger): Promise<void> {
    for (const number of Object.keys(this.#jobs).map(Number)) if (!jobs[number]) delete this.#jobs[number];
    if (this.#path) await writeAtomically(this.#path, JSON.stringify(this.#jobs));
  }
}

/** Without its file, finished work is only shown with less. */
function ignore(): void {}
