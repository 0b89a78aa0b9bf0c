import type { Site, Turn } from "../engine.ts";
import { renderOpening } from "../instructions.ts";
import { packagePath } from "../package-root.ts";
import type { RoleTerms } from "../role.ts";

/** What a task and a person's visit have in common. */
export interface Setting {
  site: Site;
  model: string | undefined;
  may: RoleTerms["may"];
  confined: boolean;
  session: string;
  resumes: boolean;
  instructionsFile: string;
}

export interface Invocation extends Setting {
  turn: Turn;
  terms: RoleTerms;
}

export function renderSetting({
  site,
  model,
  may,
  confined,
  session,
  resumes,
  instructionsFile,
}: Setting): string[] {
  // The worktree is always readable. Beyond it the sandbox decides, if there is one.
  const reading = confined ? "Read" : `Read(/${site.scratch}/**)`;
  const shell = may.shell ? ["Bash"] : [];
  return [
    // A branch's settings could run hooks, or send the key to another address.
    ["--setting-sources", "", "--strict-mcp-config"],
    ["--plugin-dir", packagePath()],
    ["--append-system-prompt-file", instructionsFile],
    ["--tools", ["Read", "Glob", "Grep", ...(may.edit ? ["Edit", "Write"] : []), ...shell].join(",")],
    ["--allowedTools", reading, ...(may.edit ? ["Edit(./**)"] : []), ...shell],
    model ? ["--model", model] : [],
    [resumes ? "--resume" : "--session-id", session],
  ].flat();
}

export function renderArguments(invocation: Invocation): string[] {
  return [
    ["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    // With the folder and the date out of it, all tasks share one cached system prompt.
    ["--exclude-dynamic-system-prompt-sections"],
    ["--permission-mode", "dontAsk"],
    ["--json-schema", JSON.stringify(invocation.terms.schema)],
    ["--max-budget-usd", String(invocation.turn.budget.usd)],
    renderSetting(invocation),
  ].flat();
}

/**
 * The skill is loaded by a message of its own. As the skill's arguments, the task would be searched for
 * `@file` mentions and placeholders; `client_composed` has it passed on exactly as it is.
 */
export function renderInput({ turn, terms, resumes }: Invocation): string {
  const say = (content: string, options: object) =>
    `${JSON.stringify({ type: "user", message: { role: "user", content }, ...options })}\n`;
  if (resumes) return say(turn.followUp ?? "", { client_composed: true });
  if (!terms.skill) return say(`${terms.instructions}\n\n${renderOpening(turn)}`, { client_composed: true });
  return say(`/${terms.skill}`, { shouldQuery: false }) + say(renderOpening(turn), { client_composed: true });
}
