import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { BuilderAnswer, ReviewerAnswer } from "../../src/core/model/answer.ts";
import type { Role } from "../../src/core/model/basics.ts";

/** What the model sees in one request. */
export interface Conversation {
  /** Tells parallel agents apart, and stays the same when one is resumed. */
  session: string;
  /** The role skill that was loaded. */
  role: Role | undefined;
  model: string;
  apiKey: string | undefined;
  system: string;
  /** Everything that was said to the agent, follow-ups included. Tool results are not part of it. */
  prompt: string;
  /** The last thing that was said to it: the task, or a follow-up. */
  latest: string;
  /** Replies since `latest`, so 0 for the first request of each run. */
  turn: number;
  /** Results of the tool calls since `latest`, in order. */
  toolResults: string[];
  /** Names of the tools on offer. */
  tools: string[];
  /** The whole request, for showing that something is nowhere in it. */
  body: string;
}

export interface ToolCall {
  name: string;
  input: object;
}

export type Reply =
  | (({ tools: ToolCall[] } | { answer: BuilderAnswer | ReviewerAnswer } | { text: string }) & {
      usage?: { inputTokens?: number; outputTokens?: number };
    })
  | { error: { status: number; type: string; message: string; headers?: Record<string, string> } };

export type Script = (conversation: Conversation) => Reply | Promise<Reply>;

export interface ScriptedModel {
  url: string;
  requests: Conversation[];
  close(): Promise<void>;
}

export function bash(command: string): ToolCall {
  return { name: "Bash", input: { command } };
}

/** Claude Code overwrites only a file that the agent has read. */
export function write(path: string, content: string): ToolCall {
  return { name: "Write", input: { file_path: path, content } };
}

export function read(path: string): ToolCall {
  return { name: "Read", input: { file_path: path } };
}

/** Gives the replies one after another, starting over with each follow-up. The last one repeats. */
export function inOrder(first: Reply, ...rest: Reply[]): Script {
  return ({ turn }) => [first, ...rest][Math.min(turn, rest.length)] ?? first;
}

/** A loopback server that speaks as much of Anthropic's Messages API as Claude Code uses. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: Conversation[] = [];
  const server = createServer(async (request, response) => {
    try {
      if (request.url?.split("?")[0] !== "/v1/messages") {
        return sendError(response, { status: 404, type: "not_found_error", message: "Not scripted." });
      }
      const conversation = parseConversation(request, (await json(request)) as MessagesBody);
      requests.push(conversation);
      sendReply(response, conversation.model, await script(conversation));
    } catch (error) {
      const message = `The script threw: ${error}`;
      sendError(response, { status: 400, type: "invalid_request_error", message });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

type Content = string | { type: string; text?: string; content?: Content }[];

interface MessagesBody {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
}

function parseConversation({ headers }: IncomingMessage, body: MessagesBody): Conversation {
  const said = body.messages.map(({ role, content }) => (role === "user" ? spokenText(content) : ""));
  const latestIndex = said.findLastIndex(Boolean);
  const since = body.messages.slice(latestIndex + 1);
  const prompt = said.filter(Boolean).join("\n");
  return {
    session: String(headers["x-claude-code-session-id"]),
    role: /<command-name>\/repo-ai:([\w-]+)</.exec(prompt)?.[1] as Role | undefined,
    model: body.model,
    apiKey: headers["x-api-key"]?.toString() ?? headers.authorization?.replace("Bearer ", ""),
    system: texts(body.system ?? "").join("\n"),
    prompt,
    latest: said[latestIndex] ?? "",
    turn: since.filter(({ role }) => role === "assistant").length,
    toolResults: since
      .flatMap(({ content }) => (typeof content === "string" ? [] : content))
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => texts(content ?? "").join("\n")),
    tools: (body.tools ?? []).map(({ name }) => name),
    body: JSON.stringify(body),
  };
}

function texts(content: Content): string[] {
  return typeof content === "string" ? [content] : content.flatMap(({ text }) => text ?? []);
}

/** Claude Code slips notes of its own into user messages. */
function spokenText(content: Content): string {
  return texts(content)
    .filter((text) => !text.trimStart().startsWith("<system-reminder>"))
    .join("\n");
}

function sendError(response: ServerResponse, error: Extract<Reply, { error: unknown }>["error"]): void {
  response.writeHead(error.status, { "content-type": "application/json", ...error.headers });
  response.end(JSON.stringify({ type: "error", error: { type: error.type, message: error.message } }));
}

export function sendReply(response: ServerResponse, model: string, reply: Reply): void {
  if ("error" in reply) {
    sendError(response, reply.error);
    return;
  }
  const send = (type: string, fields: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const { inputTokens = 1000, outputTokens = 100 } = reply.usage ?? {};
  const usage = { input_tokens: inputTokens, output_tokens: 1 };

  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage },
  });
  for (const [index, { start, delta }] of renderBlocks(reply).entries()) {
    send("content_block_start", { index, content_block: start });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  send("message_delta", {
    delta: { stop_reason: "text" in reply ? "end_turn" : "tool_use" },
    usage: { output_tokens: outputTokens },
  });
  send("message_stop", {});
  response.end();
}

function renderBlocks(reply: Exclude<Reply, { error: unknown }>): { start: object; delta: object }[] {
  if ("text" in reply) {
    return [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: reply.text } }];
  }
  const calls = "tools" in reply ? reply.tools : [{ name: "StructuredOutput", input: reply.answer }];
  return calls.map(({ name, input }) => ({
    start: { type: "tool_use", id: `toolu_${randomUUID().replaceAll("-", "")}`, name, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
  }));
}
