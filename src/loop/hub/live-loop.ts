import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Purse } from "../../core/sharing/purse.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Worker } from "../run/crew.ts";
import type { Loaded } from "./lodging.ts";
import type { Workforce } from "./workforce.ts";

interface Means {
  load(): Promise<Loaded>;
  workforce: Workforce;
  purse: Purse;
  onUnusable(error: unknown): void;
}

/** A loop and its worker, whose settings follow the default branch. A running task keeps those that it began with. */
export class LiveLoop implements Worker {
  readonly loop: LocalLoop;
  warnings: string[];
  readonly #means: Means;
  #worker: Worker;
  /** Undefined while the default branch's settings cannot be used. */
  #head: Sha | undefined;

  static async open(means: Means): Promise<LiveLoop> {
    const loaded = await means.load();
    return new LiveLoop(loaded, await means.workforce.workerFor(loaded.loop), means);
  }

  private constructor({ loop, head, warnings }: Loaded, worker: Worker, means: Means) {
    this.loop = { ...loop, takers: means.workforce.takers };
    this.warnings = warnings;
    this.#head = head;
    this.#worker = worker;
    this.#means = means;
  }

  /** A guest's ledger may say anything, so no one task gets more than a day's budget. */
  run: Worker["run"] = async (task, controls) => {
    const { guest, config, github } = this.loop;
    const usd = Math.min(task.budget.usd, guest ? config.budgetDayUsd : Infinity);
    const result = await this.#worker.run({ ...task, budget: { ...task.budget, usd } }, controls);
    this.#means.purse.spend(result.usage.usd, github.now());
    return result;
  };
  vet: Worker["vet"] = (...args) => this.#worker.vet(...args);

  get estate(): Worker["estate"] {
    return this.#worker.estate;
  }

  /** A guest that has had its day's budget, whatever its ledger says. */
  get isOverspent(): boolean {
    const { guest = false, config, github } = this.loop;
    return guest && this.#means.purse.spentOn(github.now()) >= config.budgetDayUsd;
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
      const { loop, head, warnings } = await this.#means.load();
      // The scheduler has changes waiting in its ledger, and claims under its name.
      const next = { ...loop, ledger: this.loop.ledger, owner: this.loop.owner };
      this.#worker = await this.#means.workforce.workerFor(next);
      Object.assign(this.loop, next);
      this.warnings = warnings;
      this.#head = head;
    } catch (error) {
      if (isTemporary(error)) throw error;
      this.#means.onUnusable(error);
      // As trouble to wait out, it stops all decisions and no agent.
      const hint = "Correct it on the default branch.";
      throw new LoopError("settings-unusable", messageOf(error), { hint, temporary: true, cause: error });
    }
  }
}
