import { MINUTE, SECOND } from "../time.ts";

/** A third of the 900 that GitHub allows an account, which counts even the requests that cost no quota. */
export const POLL_REQUESTS_A_MINUTE = 300;

export interface Poller {
  /** In one poll. */
  requests: number;
  /** Since anything last changed. */
  quietFor: number;
}

/** The pause at which all pollers together spend the budget. After ten quiet minutes it is twelve times a busy one's. */
export function sharedPause(poller: Poller, all: Poller[]): number {
  const demand = all.reduce((sum, one) => sum + one.requests / slownessOf(one), 0);
  return (slownessOf(poller) * demand * MINUTE) / POLL_REQUESTS_A_MINUTE;
}

function slownessOf({ quietFor }: Poller): number {
  return Math.min(Math.max(quietFor / (50 * SECOND), 1), 12);
}
