import type { Millis } from "../core/model/basics.ts";
import type { Pause } from "../core/model/ledger.ts";

/** A model request that failed through no fault of the task. */
export interface Refusal {
  cause: Pause["cause"];
  detail: string;
  until?: Millis;
}

/** Anthropic reports a spending limit that was set in its console as a plain 400. */
const SPENDING_LIMIT = /API usage limits.*?(?:regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC|$)/s;

export function parseSpendingLimit(detail: string): Refusal | undefined {
  const match = SPENDING_LIMIT.exec(detail);
  if (!match) return undefined;
  const until = Date.parse(`${match[1]}T${match[2]}Z`);
  return { cause: "usage-limit", detail, ...(until > 0 && { until }) };
}

export function causeOfStatus(status: number): Pause["cause"] | undefined {
  if (status === 401 || status === 403) return "rejected-key";
  if (status === 402 || status === 429) return "usage-limit";
  return status >= 500 ? "outage" : undefined;
}
