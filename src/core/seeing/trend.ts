import { EMPTY_LEDGER } from "../ledger/document.ts";
import { addTallies, EMPTY_TALLY } from "../ledger/tally.ts";
import type { Millis } from "../model/basics.ts";
import type { Tally } from "../model/history.ts";
import type { Ledger } from "../model/ledger.ts";
import { DAY } from "../time.ts";
import { statsOf } from "./stats.ts";

export type Trend = ReturnType<typeof trendOf>;

/** Several repositories' stats as one: of the whole period, and of each of its UTC days, oldest first. */
export function trendOf(ledgers: Ledger[], length: number, now: Millis) {
  const days: Record<string, Tally> = {};
  for (const [day, tally] of ledgers.flatMap((ledger) => Object.entries(ledger.days ?? {})))
    days[day] = addTallies(days[day] ?? EMPTY_TALLY, tally);

  const first = Math.floor(now / DAY) - length + 1;
  const daily = Array.from({ length }, (_, index) => {
    const day = first + index;
    const alone = { ...EMPTY_LEDGER, days: { [day]: days[day] ?? EMPTY_TALLY } };
    const { throughput, leadMinutes, spend } = statsOf(alone, 1, day * DAY);
    return { at: day * DAY, merged: throughput.merged, leadMinutes: leadMinutes.median, usd: spend.usd };
  });
  return { total: statsOf({ ...EMPTY_LEDGER, days }, length, now), daily };
}
