// What the relay reads in a vendor's replies. Only fields that the API itself fills in count, never a model's text.
import type { Millis } from "../../core/model/basics.ts";
import type { Pause } from "../../core/model/ledger.ts";
import { cut, LIMITS, oneLine } from "../../core/text.ts";
import { SECOND } from "../../core/time.ts";
import { parseObject } from "../answer.ts";
import { causeOfStatus, parseSpendingLimit, type Refusal } from "../refusal.ts";

/** A reply's body, or one event of a streamed reply, in any vendor's shape. */
export interface Reply {
  error?: ApiError | null;
  usage?: { output_tokens?: number; completion_tokens?: number } | null;
  usageMetadata?: { candidatesTokenCount?: number; thoughtsTokenCount?: number };
  response?: Reply | null;
}

interface ApiError {
  message?: string;
  code?: string | number | null;
  type?: string;
  resets_at?: number;
  details?: { reason?: string; retryDelay?: string }[];
}

export interface Failure extends Refusal {
  /** Another try in a moment cannot succeed. */
  lasts: boolean;
}

const NAMED_CAUSES: Record<string, [Pause["cause"], lasts: boolean]> = {
  insufficient_quota: ["usage-limit", true],
  usage_limit_reached: ["usage-limit", true],
  billing_hard_limit_reached: ["usage-limit", true],
  rate_limit_exceeded: ["usage-limit", false],
  rate_limit_error: ["usage-limit", false],
  // Google sends it with a 400.
  API_KEY_INVALID: ["rejected-key", true],
  // Every task would fail alike, so no issue is to blame.
  model_not_found: ["outage", true],
  server_error: ["outage", false],
  server_is_overloaded: ["outage", false],
  overloaded_error: ["outage", false],
};

/** Of the whole reply so far. */
export function countOutputTokens(reply: Reply): number {
  const { usage, usageMetadata: google } = reply.response ?? reply;
  const fromGoogle = (google?.candidatesTokenCount ?? 0) + (google?.thoughtsTokenCount ?? 0);
  return Number(usage?.output_tokens ?? usage?.completion_tokens ?? fromGoogle) || 0;
}

/** Nothing for a reply that succeeded, or that failed by the request's own fault, as a prompt that is too long does. */
export function parseFailure({ status, headers }: Response, reply: Reply, now: Millis): Failure | undefined {
  const { error } = reply.response ?? reply;
  if (status < 300 && !error) return undefined;
  const details = Array.isArray(error?.details) ? error.details : [];
  const detail = cut(oneLine(`The model's API answered ${status}. ${error?.message ?? ""}`), LIMITS.finding);

  const spending = status === 400 && parseSpendingLimit(detail);
  if (spending) return { ...spending, lasts: true };
  if (status === 400 && /credit balance is too low/.test(detail))
    return { cause: "usage-limit", detail, lasts: true };

  const names = [error?.code, error?.type, ...details.map(({ reason }) => reason)];
  const named = Object.entries(NAMED_CAUSES).find(([name]) => names.includes(name))?.[1];
  // An error in the middle of a stream carries its status as its code.
  const [cause, lasts] = named ?? classifyStatus(status < 300 ? Number(error?.code) : status);
  if (!cause) return undefined;

  const delay = headers.get("retry-after") ?? details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? "";
  const until = [
    Number(error?.resets_at) * SECOND,
    now + Number.parseFloat(delay) * SECOND,
    Date.parse(delay),
  ].find((time) => time > 0);
  return { cause, detail, lasts, ...(until && { until: Math.ceil(until) }) };
}

export function parseReply(text: string): Reply {
  return parseObject(text.replace(/^data:/, "")) ?? {};
}

function classifyStatus(status: number): [Pause["cause"] | undefined, lasts: boolean] {
  // An unknown model, or a gateway's wrong address.
  if (status === 404 || (status >= 300 && status < 400)) return ["outage", true];
  return [causeOfStatus(status), status < 429];
}
