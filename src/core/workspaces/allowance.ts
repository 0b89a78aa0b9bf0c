import type { Millis } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { Ledger } from "../model/ledger.ts";
import { DAY } from "../time.ts";

/** What an agent without an issue may spend: a task's budget, out of what issues leave of the day's. */
export function allowanceOf(
  { today, jobs }: Ledger,
  config: Config,
  now: Millis,
  subscription: boolean,
): number {
  if (subscription) return config.budgetTaskUsd;
  const day = Math.floor(now / DAY);
  const reserved = Object.values(jobs)
    .flatMap(({ claims, lapsed }) => [...claims, ...lapsed.filter(({ at }) => at >= day * DAY)])
    .reduce((total, { reservedUsd }) => total + reservedUsd, 0);
  return Math.min(config.budgetTaskUsd, config.budgetDayUsd - (today.day >= day ? today.usd : 0) - reserved);
}
