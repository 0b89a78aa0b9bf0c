import { readFileSync } from "node:fs";
import type { Role } from "../../core/model/basics.ts";
import type { ClaudeEngine } from "../../core/model/engine.ts";
import { isReviewer } from "../../core/roles.ts";
import { modelFor } from "../../core/steering/engines.ts";
import type { Turn } from "../engine.ts";
import { renderOpening } from "../instructions.ts";
import { packagePath } from "../package-root.ts";

export interface Invocation {
  engine: ClaudeEngine;
  turn: Turn;
  confined: boolean;
  session: string;
  resumes: boolean;
  instructionsFile: string;
}

export function skillName(role: Role): string {
  return `repo-ai:${role}`;
}

export function renderArguments({
  engine,
  turn,
  confined,
  session,
  resumes,
  instructionsFile,
}: Invocation): string[] {
  const { role } = turn.task;
  const reviews = isReviewer(role);
  const model = modelFor(engine, role);
  const schema = packagePath("schema", `${reviews ? "reviewer" : "builder"}-answer.schema.json`);
  // The worktree is always readable. Beyond it the sandbox decides, if there is one.
  const reading = confined ? "Read" : `Read(/${turn.site.scratch}/**)`;
  return [
    ["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    // A branch's settings could run hooks, or send the key to another address.
    ["--setting-sources", "", "--strict-mcp-config"],
    ["--plugin-dir", packagePath()],
    // With the folder and the date out of it, all tasks share one cached system prompt.
    ["--exclude-dynamic-system-prompt-sections", "--append-system-prompt-file", instructionsFile],
    ["--permission-mode", "dontAsk"],
    ["--tools", reviews ? "Read,Glob,Grep" : "Read,Glob,Grep,Edit,Write,Bash"],
    ["--allowedTools", reading, ...(reviews ? [] : ["Edit(./**)", "Bash"])],
    ["--json-schema", JSON.stringify(JSON.parse(readFileSync(schema, "utf8")))],
    ["--max-budget-usd", String(turn.budget.usd)],
    model ? ["--model", model] : [],
    [resumes ? "--resume" : "--session-id", session],
  ].flat();
}

/**
 * The skill is loaded by a message of its own. As the skill's arguments, the task would be searched for
 * `@file` mentions and placeholders; `client_composed` has it passed on exactly as it is.
 */
export function renderInput({ turn, resumes }: Invocation): string {
  const say = (content: string, options: object) =>
    `${JSON.stringify({ type: "user", message: { role: "user", content }, ...options })}\n`;
  if (resumes) return say(turn.followUp ?? "", { client_composed: true });
  return (
    say(`/${skillName(turn.task.role)}`, { shouldQuery: false }) +
    say(renderOpening(turn), { client_composed: true })
  );
}
