import type { Millis } from "../model/basics.ts";
import { DAY } from "../time.ts";

/** What the host itself saw a repository spend today. The ledger's count is as good as whoever can push there. */
export class Purse {
  #day = 0;
  #usd = 0;

  spend(usd: number, now: Millis): void {
    this.#usd = this.spentOn(now) + usd;
    this.#day = Math.floor(now / DAY);
  }

  spentOn(now: Millis): number {
    return Math.floor(now / DAY) > this.#day ? 0 : this.#usd;
  }
}
