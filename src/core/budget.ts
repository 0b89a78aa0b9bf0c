import type { Config } from "./model/config.ts";
import type { Allowance } from "./model/contest.ts";
import type { Job } from "./model/ledger.ts";

export const CENT = 0.01;

export function reservedBy(holds: { reservedUsd: number }[]): number {
  return holds.reduce((total, { reservedUsd }) => total + reservedUsd, 0);
}

/** What is left of an issue's budget. Running tasks may hold some of it. */
export function budgetLeft(config: Config, { spend, spendBefore, lapsed }: Job): Allowance {
  return {
    usd: config.budgetIssueUsd - (spend.usd - spendBefore.usd) - reservedBy(lapsed),
    outputTokens: config.budgetTokens - (spend.unpricedTokens - spendBefore.unpricedTokens),
  };
}

export function isSpent({ usd, outputTokens }: Allowance): boolean {
  return usd < CENT || outputTokens <= 0;
}

export function partOf({ usd, outputTokens }: Allowance, fraction: number): Allowance {
  return { usd: usd * fraction, outputTokens: Math.floor(outputTokens * fraction) };
}
