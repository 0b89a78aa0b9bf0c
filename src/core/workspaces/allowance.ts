import { charge } from "../ledger/settle.ts";
import type { Millis, Usage } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { Ledger } from "../model/ledger.ts";
import { DAY } from "../time.ts";
import { NO_USAGE } from "../usage.ts";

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

/** Such an agent has no claim, so its allowance counts as spent until it is settled. A kill leaves it so. */
export function prepay(ledger: Ledger, usd: number, now: Millis): Ledger {
  return charge(ledger, { ...NO_USAGE, usd }, now);
}

/** What was paid on an earlier day has left the count already. */
export function settlePrepaid(ledger: Ledger, paid: Ledger["today"], usage: Usage, now: Millis): Ledger {
  const { day, usd } = ledger.today;
  const today = { day, usd: day === paid.day ? Math.max(usd - paid.usd, 0) : usd };
  return charge({ ...ledger, today }, usage, now);
}
