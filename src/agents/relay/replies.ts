// What the relay reads in a vendor's replies. Only fields that the API itself fills in count, never a model's text.
import type { Millis } from "../../core/model/basics.ts";
import type { Pause } from "../../core/model/ledger.ts";
import { cut, LIMITS, oneLine } from "../../core/text.ts";
import { HOUR, MINUTE, SECOND } from "../../core/time.ts";
import { parseObject } from "../answer.ts";
import { causeOfStatus, parseSpendingLimit, type Refusal } from "../refusal.ts";

/** A reply's body, or one event of a streamed reply, in any vendor's shape. */
export interface Reply {
  type?: string;
  error?: ApiError | null;
  usage?: {
    input_tokens?: number;
    input_tokens_details?: { cached_tokens?: number };
    cache_read_input_tokens?: number;
    cache_creation_input_tokens?: number;
    output_tokens?: number;
    prompt_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number };
    completion_tokens?: number;
  } | null;
  usageMetadata?: {
    promptTokenCount?: number;
    cachedContentTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
  };
  response?: Reply | null;
  message?: Reply | null;
}

interface ApiError {
  message?: string;
  code?: string | number | null;
  type?: string;
  status?: string;
  resets_at?: number;
  details?: { reason?: string; retryDelay?: string; violations?: { quotaId?: string }[] }[];
  /** OpenRouter's. */
  metadata?: { flagged_input?: string };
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
  // Google sends these with a 400. The second is a country or an account that it does not serve.
  API_KEY_INVALID: ["rejected-key", true],
  FAILED_PRECONDITION: ["rejected-key", true],
  // Every task would fail alike, so no issue is to blame.
  model_not_found: ["outage", true],
  server_error: ["outage", false],
  server_is_overloaded: ["outage", false],
  overloaded_error: ["outage", false],
  api_error: ["outage", false],
};
const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR };

/** Nothing for a reply that succeeded, or that failed by the request's own fault, as a prompt that is too long does. */
export function parseFailure({ status, headers }: Response, reply: Reply, now: Millis): Failure | undefined {
  // OpenAI's error event may have the error's fields as its own.
  const error = (reply.response ?? reply).error ?? (reply.type === "error" ? (reply as ApiError) : undefined);
  if (status < 300 && !error) return undefined;
  const details = Array.isArray(error?.details) ? error.details : [];
  const detail = cut(oneLine(`The model's API answered ${status}. ${error?.message ?? ""}`), LIMITS.finding);

  // OpenAI's request that exceeds a minute's tokens by itself, and OpenRouter's moderation: no wait helps.
  if (/Request too large for/.test(detail) || error?.metadata?.flagged_input) return undefined;
  const spending = status === 400 && parseSpendingLimit(detail);
  if (spending) return { ...spending, lasts: true };
  // Google asks for a wait of seconds even when the quota is the day's.
  const isDaily = details.some(({ violations }) =>
    violations?.some(({ quotaId }) => quotaId?.includes("PerDay")),
  );
  if (isDaily || /credit balance is too low|spend(ing)? cap/.test(detail))
    return { cause: "usage-limit", detail, lasts: true };

  const names = [error?.code, error?.type, error?.status, ...details.map(({ reason }) => reason)];
  const named = Object.entries(NAMED_CAUSES).find(([name]) => names.includes(name))?.[1];
  // An error in the middle of a stream carries its status as its code.
  const [cause, lasts] = named ?? classifyStatus(status < 300 ? Number(error?.code) : status);
  if (!cause) return undefined;

  const delay = headers.get("retry-after") ?? details.find(({ retryDelay }) => retryDelay)?.retryDelay ?? "";
  const until = [
    Number(error?.resets_at) * SECOND,
    now + Number.parseFloat(delay) * SECOND,
    Date.parse(delay),
    now + parseWait(detail),
  ].find((time) => time > 0);
  return { cause, detail, lasts, ...(until && { until: Math.ceil(until) }) };
}

export function parseReply(text: string): Reply | undefined {
  return parseObject(text.replace(/^data:/, ""));
}

/** Inside a stream, OpenAI names the wait only in words: "try again in 7m12s". NaN without one. */
function parseWait(message: string): number {
  const parts = /try again in (\S+)/.exec(message)?.[1]?.matchAll(/([\d.]+)(ms|s|m|h)/g) ?? [];
  return (
    [...parts].reduce((wait, [, count, unit = ""]) => wait + Number(count) * (UNITS[unit] ?? 0), 0) ||
    Number.NaN
  );
}

function classifyStatus(status: number): [Pause["cause"] | undefined, lasts: boolean] {
  // An unknown model, or a gateway's wrong address.
  if (status === 404 || (status >= 300 && status < 400)) return ["outage", true];
  if (status === 408) return ["outage", false];
  return [causeOfStatus(status), status < 429];
}
