import type { Millis } from "../model/basics.ts";
import { HOUR } from "../time.ts";

/** An account's hourly allowance, as GitHub's latest reply gave it. It counts every program that uses the account. */
export interface Quota {
  resource: "rest" | "graphql";
  limit: number;
  left: number;
  resetsAt: Millis;
}

/** The share of a quota that can be spent at once, and the share that is then spread over the hour. */
const BURST = 0.1;
const SPREAD = 0.3;

/** A loop that is ahead of its quota is never slowed by more than this. */
const SLOWEST = 12;

/** Lengthens a pause between looks at the board, for as long as a quota is being spent too fast. */
export function thriftyPause(pause: number, quotas: Quota[], now: Millis): number {
  const waits = quotas.map(({ limit, left, resetsAt }) => {
    const earned = Math.min((1 - left / limit - BURST) / SPREAD, 1);
    return earned > 0 ? resetsAt - (1 - earned) * HOUR - now : 0;
  });
  return Math.min(Math.max(pause, ...waits), pause * SLOWEST);
}
