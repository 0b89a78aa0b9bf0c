import { budgetLeft, partOf, reservedBy } from "../../budget.ts";
import type { Item } from "../../item.ts";
import type { Allowance } from "../../model/contest.ts";

/** Of the issue's budget: for the checks, the reviews and their fixes. */
const KEPT = 1 / 3;
/** Of the issue's budget. With less, a builder would only be cut short. */
const LEAST = 1 / 20;
const MOST_AT_ONCE = 4;

/** How many more of a wave's builders may start, and what each may spend. Nothing, once their share is spent. */
export function allowanceOf(
  { board: { config }, job }: Item,
  waiting: number,
): { room: number; cap: Allowance } | undefined {
  const { budgetIssueUsd, budgetTokens } = config;
  const left = budgetLeft(config, job);
  const usd = left.usd - KEPT * budgetIssueUsd;
  const outputTokens = left.outputTokens - KEPT * budgetTokens;
  const affordable = Math.floor(Math.min(usd / budgetIssueUsd, outputTokens / budgetTokens) / LEAST);
  if (affordable < 1) return undefined;

  const running = job.claims.length;
  const atOnce = Math.min(MOST_AT_ONCE, affordable, waiting + running);
  const cap = partOf({ usd, outputTokens }, 1 / atOnce);
  const unheld = Math.round((usd - reservedBy(job.claims)) / cap.usd);
  return { room: Math.max(0, Math.min(atOnce - running, unheld)), cap };
}
