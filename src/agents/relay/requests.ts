// A key can do more than ask a model, and a vendor will search, fetch and run things for a request, beyond the
// sandbox's reach and the budget's. None of that is an agent's to use.
import type { IncomingHttpHeaders } from "node:http";
import { isObject } from "../answer.ts";

export const MODEL_PATH =
  /^(\/v1(beta)?)?\/(responses(\/compact)?|chat\/completions|messages|models\/[\w.-]+:(streamGenerateContent|generateContent))(\?(alt=sse|beta=true))?$/;

/** They describe the hop, or would choose another account or method. */
const WITHHELD_HEADERS =
  /^(host|connection|keep-alive|upgrade|expect|content-length|.*-encoding|proxy-.*|authorization|cookie|.*api-key|openai-(organization|project)|x-goog-user-project|x-http-method.*)$/;

/** In snake case and camel case, both of which Google takes. */
const SERVICES =
  /^(background|conversation|previous_response_id|prompt|container|mcp_servers|plugins|web_search_options|cached_?content|file_?uri|file_(id|url))$/i;
const LOCAL_TOOLS: unknown[] = ["function", "custom", "namespace", "apply_patch", "local_shell"];

export function passedHeaders(headers: IncomingHttpHeaders): Headers {
  const passed = Object.entries(headers).filter(([name]) => !WITHHELD_HEADERS.test(name));
  return new Headers(passed.map(([name, value]): [string, string] => [name, String(value)]));
}

/** Names the first part of a request's body that asks the vendor for more than the model's reply. */
export function findService(part: unknown): string | undefined {
  if (Array.isArray(part)) return part.map(findService).find(Boolean);
  if (!isObject(part)) return undefined;
  return Object.entries(part)
    .filter(([name, value]) => value && !isOpaque(name, value))
    .map(([name, value]) => (isService(name, value) ? name : findService(value)))
    .find(Boolean);
}

/** A schema or a call's arguments, in which any name may occur. OpenAI's `input` is a list. */
function isOpaque(name: string, value: unknown): boolean {
  return isObject(value) && /^(parameters|input|args|\w*schema)$/i.test(name);
}

function isService(name: string, value: unknown): boolean {
  if (name === "tools") return ![value].flat().every(runsLocally);
  if (typeof value !== "string") return SERVICES.test(name);
  if (name === "model") return value.includes(":online");
  return /^(image_url|url|file_data)$/.test(name) ? !value.startsWith("data:") : SERVICES.test(name);
}

function runsLocally(tool: unknown): boolean {
  if (!isObject(tool)) return false;
  if (tool.type === "tool_search") return tool.execution === "client";
  if (tool.type) return LOCAL_TOOLS.includes(tool.type);
  // Anthropic and Google give their plain tools no type.
  return "input_schema" in tool || Object.keys(tool).every((key) => key === "functionDeclarations");
}
