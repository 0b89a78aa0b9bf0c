import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Worker } from "../run/crew.ts";
import type { Loaded } from "./lodging.ts";
import type { Workforce } from "./workforce.ts";

/** A loop and its worker, whose settings follow the default branch. A running task keeps those that it began with. */
export class LiveLoop implements Worker {
  readonly loop: LocalLoop;
  warnings: string[];
  readonly #load: () => Promise<Loaded>;
  readonly #workforce: Workforce;
  readonly #onUnusable: (error: unknown) => void;
  #worker: Worker;
  /** Undefined while the default branch's settings cannot be used. */
  #head: Sha | undefined;

  static async open(load: () => Promise<Loaded>, workforce: Workforce, onUnusable: (error: unknown) => void) {
    const loaded = await load();
    return new LiveLoop(loaded, await workforce.workerFor(loaded.loop), { load, workforce, onUnusable });
  }

  private constructor(
    { loop, head, warnings }: Loaded,
    worker: Worker,
    means: { load: () => Promise<Loaded>; workforce: Workforce; onUnusable: (error: unknown) => void },
  ) {
    this.loop = { ...loop, takers: means.workforce.takers };
    this.warnings = warnings;
    this.#head = head;
    this.#worker = worker;
    this.#load = means.load;
    this.#workforce = means.workforce;
    this.#onUnusable = means.onUnusable;
  }

  run: Worker["run"] = (...args) => this.#worker.run(...args);
  vet: Worker["vet"] = (...args) => this.#worker.vet(...args);

  get estate(): Worker["estate"] {
    return this.#worker.estate;
  }

  /** Resolves to whether the branch had moved. */
  async follow(head: Sha): Promise<boolean> {
    if (head === this.#head) return false;
    await this.#reload();
    return true;
  }

  /** Throws for as long as the settings cannot be used. It needs only git, so the wait costs no quota. */
  async mend(): Promise<void> {
    if (!this.#head) await this.#reload();
  }

  async #reload(): Promise<void> {
    this.#head = undefined;
    try {
      const { loop, head, warnings } = await this.#load();
      // The scheduler has changes waiting in its ledger, and claims under its name.
      const next = { ...loop, ledger: this.loop.ledger, owner: this.loop.owner };
      this.#worker = await this.#workforce.workerFor(next);
      Object.assign(this.loop, next);
      this.warnings = warnings;
      this.#head = head;
    } catch (error) {
      if (isTemporary(error)) throw error;
      this.#onUnusable(error);
      // As trouble to wait out, it stops all decisions and no agent.
      const hint = "Correct it on the default branch.";
      throw new LoopError("settings-unusable", messageOf(error), { hint, temporary: true, cause: error });
    }
  }
}
