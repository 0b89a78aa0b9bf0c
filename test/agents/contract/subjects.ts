import type { RequestListener } from "node:http";
import { delimiter } from "node:path";
import { text } from "node:stream/consumers";
import type { CliName } from "../../../src/core/model/engine.ts";
import { claudeEnvironment, MADE_UP_KEY } from "../../support/claude.ts";
import { installCli } from "../../support/install-cli.ts";
import type { ToolCall } from "../../support/scripted-model.ts";
import { type Said, speak } from "./dialects.ts";

export const KEYS = {
  ANTHROPIC_API_KEY: MADE_UP_KEY,
  OPENAI_API_KEY: "made-up-openai-key-0123456789",
  GEMINI_API_KEY: "made-up-gemini-key-0123456789",
  OPENROUTER_API_KEY: "made-up-openrouter-key-0123456789",
};

/** A CLI, and how a model talks to it. */
export interface Subject {
  kind: CliName;
  model: string;
  key: string;
  /** It names its own price. */
  priced: boolean;
  shell(command: string): ToolCall;
  read(path: string): ToolCall;
  answer(value: object): Said;
}

const inWords = (value: object) => ({
  text: `All done.\n\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``,
});

export const SUBJECTS: Subject[] = [
  {
    kind: "claude",
    model: "claude-sonnet-4-5",
    key: KEYS.ANTHROPIC_API_KEY,
    priced: true,
    shell: (command) => ({ name: "Bash", input: { command } }),
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    answer: (input) => ({ tools: [{ name: "StructuredOutput", input }] }),
  },
  {
    kind: "codex",
    model: "scripted-codex",
    key: KEYS.OPENAI_API_KEY,
    priced: false,
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    read: (path) => ({ name: "exec_command", input: { cmd: `cat '${path}'` } }),
    answer: inWords,
  },
  {
    kind: "gemini",
    model: "gemini-2.5-pro",
    key: KEYS.GEMINI_API_KEY,
    priced: false,
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    answer: inWords,
  },
  {
    kind: "opencode",
    model: "anthropic/claude-sonnet-4-5",
    key: KEYS.ANTHROPIC_API_KEY,
    priced: true,
    shell: (command) => ({ name: "bash", input: { command, description: "Runs it" } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    answer: inWords,
  },
];

export type Step =
  (Said & { outputTokens?: number }) | { status: number; error: object; headers?: Record<string, string> };

/** A model that takes these steps in order and repeats the last. */
export function scriptOf(steps: Step[]) {
  const requests: { sent: string; body: string }[] = [];
  const handle: RequestListener = async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const step = steps[Math.min(requests.length, steps.length - 1)] as Step;
    requests.push({ sent: JSON.stringify([request.url, request.headers]), body: await text(request) });
    if (!("status" in step)) return speak(request.url ?? "", response, step, step.outputTokens ?? 100);
    response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
    response.end(JSON.stringify({ type: "error", error: step.error }));
  };
  return { requests, handle };
}

/** Built from nothing. In it the real CLI finds made-up keys, and every vendor at `url`. */
export async function subjectEnvironment(kind: CliName, home: string, url: string) {
  const base = await claudeEnvironment({ home, modelUrl: url });
  return {
    ...base,
    ...KEYS,
    PATH: [await installCli(kind), base.PATH].join(delimiter),
    OPENAI_BASE_URL: `${url}/v1`,
    OPENROUTER_BASE_URL: `${url}/api/v1`,
    GOOGLE_GEMINI_BASE_URL: url,
  };
}
