import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { ToolCall } from "../../support/scripted-model.ts";
import { sendReply } from "../../support/scripted-model.ts";

export type Said = { text: string } | { tools: ToolCall[] };

/** Streams a reply in the API that the request's path belongs to. */
export function speak(path: string, response: ServerResponse, said: Said, outputTokens: number): void {
  if (path.includes("/messages")) {
    sendReply(response, "claude-sonnet-4-5", { ...said, usage: { outputTokens } });
    return;
  }
  if (path.endsWith(":generateContent")) {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(google(said, outputTokens)[0], null, 2));
    return;
  }
  const dialect = path.endsWith("/responses") ? openAi : path.endsWith("/completions") ? chat : google;
  const events = dialect(said, outputTokens);
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
}

function openAi(said: Said, outputTokens: number): object[] {
  const id = randomUUID();
  const items =
    "text" in said
      ? [{ type: "message", id, role: "assistant", content: [{ type: "output_text", text: said.text }] }]
      : said.tools.map(({ name, input }, index) => ({
          ...("code" in input
            ? { type: "custom_tool_call", input: input.code }
            : { type: "function_call", arguments: JSON.stringify(input) }),
          id: `fc_${id}${index}`,
          call_id: `call_${id}${index}`,
          name,
          status: "completed",
        }));
  const usage = { input_tokens: 1000, output_tokens: outputTokens, total_tokens: 1000 + outputTokens };
  return [
    { type: "response.created", response: { id, created_at: 1, model: "scripted" } },
    ...items.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item },
      ...("text" in said ? [{ type: "response.output_text.delta", item_id: id, delta: said.text }] : []),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: "response.completed", response: { id, usage } },
  ];
}

function chat(said: Said, outputTokens: number): object[] {
  const delta = { role: "assistant", content: "text" in said ? said.text : "" };
  const usage = { prompt_tokens: 1000, completion_tokens: outputTokens, total_tokens: 1000 + outputTokens };
  return [{ choices: [{ index: 0, delta, finish_reason: "stop" }] }, { choices: [], usage }];
}

function google(said: Said, outputTokens: number): object[] {
  const parts =
    "text" in said ? [said] : said.tools.map(({ name, input }) => ({ functionCall: { name, args: input } }));
  return [
    {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: outputTokens },
    },
  ];
}
