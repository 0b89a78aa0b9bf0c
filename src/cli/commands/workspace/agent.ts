import { LIMITS } from "../../../core/text.ts";
import { renderUsage } from "../../../core/usage.ts";
import type { LocalLoop } from "../../../loop/open-loop.ts";
import { type LocalWorker, openWorker } from "../../../loop/open-worker.ts";
import type { Controls } from "../../../loop/task/bench.ts";
import type { Reply } from "../../../loop/workspaces/prompt-agent.ts";
import type { Invocation, Output } from "../../command.ts";
import { readText, textOption, usageError } from "../../input.ts";
import { interruptSignal } from "../../interrupt.ts";
import { printLine } from "../../print.ts";

export function workerFor(loop: LocalLoop, { options }: Invocation): Promise<LocalWorker> {
  return openWorker(loop, { sandbox: options.sandbox !== false });
}

export function terminalControls(): Controls {
  return { signal: interruptSignal(), onActivity: (line) => printLine(process.stderr, line) };
}

export async function readPrompt(invocation: Invocation): Promise<string | undefined> {
  const given = textOption(invocation, "prompt");
  const prompt = (given === "-" ? await readText(undefined, "prompt", 1) : given)?.trim();
  if (prompt === "") throw usageError("The prompt is empty.", "Say what the agent should do.");
  if (prompt && prompt.length > LIMITS.postedBody)
    throw usageError(
      `The prompt is longer than ${LIMITS.postedBody} characters.`,
      "Put the rest in a file of the workspace.",
    );
  return prompt;
}

export function outputOfReply(workspace: { name: string; path: string }, reply: Reply): Output {
  const { name, path } = workspace;
  const { outcome, summary, usage } = reply;
  const finished = outcome === "done" || outcome === "no-change";
  const next = finished
    ? `Its work is in ${path}`
    : `\`repo-ai workspace start ${name} [--prompt <text>]\` goes on from here.`;
  return {
    json: { ...workspace, agent: reply },
    text: `${summary}\nCost: ${renderUsage(usage)}. ${next}`,
    exitCode: outcome === "failed" ? 1 : finished ? undefined : 3,
  };
}
