import { setTimeout as sleep } from "node:timers/promises";
import { bash, type Conversation, type Reply, read, type Script, write } from "../support/scripted-model.ts";
import { UNCLEAR } from "./issues.ts";
import { UNESCAPED, WORK } from "./work.ts";

/** Milliseconds a reply, so that a person can follow what the agents do. */
const THINKING = 1200;

export function issueOf({ prompt }: Conversation): number {
  return Number(/^## Issue #(\d+)/m.exec(prompt)?.[1]);
}

/** The model's side of every conversation. Claude Code really carries out each tool call. */
export const playModel: Script = async (conversation) => {
  await sleep(THINKING);
  const replies = conversation.role?.startsWith("review") ? review(conversation) : build(conversation);
  return replies[conversation.turn] ?? { text: "The script has no more to say." };
};

function build(conversation: Conversation): Reply[] {
  const { role, prompt, toolResults } = conversation;
  const isUnanswered = issueOf(conversation) === UNCLEAR.number && prompt === conversation.latest;
  if (isUnanswered) return [{ answer: { outcome: "question", summary: UNCLEAR.question } }];
  const work = WORK.find(
    (work) => work.role === role && work.issue === issueOf(conversation) && prompt.includes(work.cue),
  );
  if (!work) return [{ answer: { outcome: "blocked", summary: "The script has no work for this prompt." } }];
  const tested = toolResults.at(-1) ?? "";
  return [
    { tools: Object.keys(work.files).map(read) },
    { tools: Object.entries(work.files).map(([path, content]) => write(path, content)) },
    { tools: [bash(`node --test ${work.runs}`)] },
    /\bfail 0\b/.test(tested)
      ? { answer: { outcome: "done", summary: work.summary } }
      : { answer: { outcome: "blocked", summary: `The test did not pass:\n${tested}` } },
  ];
}

function review({ role, prompt, toolResults }: Conversation): Reply[] {
  const path = /\bsrc\/[\w-]+\.js/.exec(prompt)?.[0] ?? "README.md";
  const objects = role === "review-sec" && /href="\$\{url\}"/.test(toolResults.join());
  const findings = [{ path, line: 1, severity: "blocker", message: UNESCAPED }];
  return [
    { tools: [read(path)] },
    objects
      ? { answer: { verdict: "changes", summary: "link() allows script injection.", findings } }
      : { answer: { verdict: "pass", summary: "It does what the issue asks, and is tested." } },
  ];
}
