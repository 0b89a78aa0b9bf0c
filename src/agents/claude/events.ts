import { renderActivityLine } from "../activity.ts";
import { parseObject } from "../answer.ts";

/** The parts of Claude Code's `stream-json` output that are used here. */
export type ClaudeEvent =
  | { type: "system"; subtype: string; skills?: string[]; error?: string }
  | { type: "rate_limit_event"; rate_limit_info?: { status?: string; resetsAt?: number } }
  /** `error` marks Claude Code's own notice of a failed request. A model cannot set it. */
  | { type: "assistant"; message?: { content?: Block[] }; error?: string }
  | ResultEvent;

export interface ResultEvent {
  type: "result";
  /** Also `success` when a request failed. */
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  api_error_status?: number | null;
  startup_failure_reason?: string;
  structured_output?: unknown;
  /** Of the whole conversation. */
  total_cost_usd?: number;
  /** Of this run. */
  usage?: { output_tokens?: number };
  /** Set on the result of loading a skill. */
  local_command?: string;
}

interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: { command?: unknown; file_path?: unknown; pattern?: unknown };
}

export function parseEvent(line: string): ClaudeEvent | undefined {
  return parseObject(line) as ClaudeEvent | undefined;
}

export function renderActivity(event: ClaudeEvent, worktree: string): string[] {
  if (event.type === "system" && event.subtype === "api_retry")
    return [`Retrying the model (${event.error})`];
  if (event.type !== "assistant") return [];
  return (event.message?.content ?? [])
    .map((block) => renderActivityLine(describe(block), worktree))
    .filter(Boolean);
}

function describe({ type, text = "", name, input }: Block): string {
  if (type !== "tool_use") return text;
  if (name === "StructuredOutput") return "";
  return `${name} ${input?.command ?? input?.file_path ?? input?.pattern ?? ""}`;
}
