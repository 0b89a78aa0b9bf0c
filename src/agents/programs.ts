import { LoopError } from "../core/errors.ts";
import type { CliName } from "../core/model/engine.ts";
import { cutStart, LIMITS, oneLine } from "../core/text.ts";
import { MINUTE } from "../core/time.ts";
import type { Site } from "./engine.ts";
import { findProgram } from "./find-program.ts";
import type { ProgramRequest, Sandbox } from "./sandbox.ts";
import { inTrialSite } from "./trial-site.ts";

/** By each program's name on PATH. `verified` is the version that the contract suite runs. */
export const PROGRAMS: Record<CliName, { title: string; npm: string; verified: string }> = {
  claude: { title: "Claude Code", npm: "@anthropic-ai/claude-code", verified: "2.1.358" },
  codex: { title: "Codex", npm: "@openai/codex", verified: "0.177.4" },
  gemini: { title: "Gemini CLI", npm: "@google/gemini-cli", verified: "0.72.0" },
  opencode: { title: "opencode", npm: "opencode-ai", verified: "1.19.5" },
};

export function findCli(name: CliName, env: NodeJS.ProcessEnv): string {
  const program = findProgram(name, env);
  if (program) return program;
  const { title, npm } = PROGRAMS[name];
  throw new LoopError("agent-missing", `${title} is not installed: there is no \`${name}\` on PATH.`, {
    hint: `Run \`npm install -g ${npm}\`, or name another agent in .repo-ai.json.`,
  });
}

/** Asks a CLI something that needs no model, started as a task would start it. Throws unless it answers. */
export async function askCli<Answer>(
  { sandbox, env }: { sandbox: Sandbox; env: NodeJS.ProcessEnv },
  name: CliName,
  question: {
    args: string[];
    access(site: Site): Pick<ProgramRequest, "env" | "secret" | "domains">;
    parse(stdout: string): Answer | undefined;
  },
): Promise<Answer> {
  const program = findCli(name, env);
  let stdout = "";
  const { output } = await inTrialSite((site) =>
    sandbox.runProgram({
      ...question.access(site),
      target: "implement",
      argv: [program, ...question.args],
      programs: [program],
      site,
      signal: AbortSignal.timeout(MINUTE),
      onLine(line) {
        stdout += `${line}\n`;
      },
    }),
  );
  const answer = question.parse(stdout);
  if (answer !== undefined) return answer;
  const { title, npm } = PROGRAMS[name];
  const reason = cutStart(oneLine(output || stdout), LIMITS.finding);
  throw new LoopError("agent-broken", `${title} (${program}) does not start: ${reason}`, {
    hint: `Run \`npm install -g ${npm}\` to update it. If it needs files in your home folder, add them to sandbox.allowRead.`,
  });
}

export const VERSION_QUESTION = {
  args: ["--version"],
  parse: (stdout: string) => /^(?:[\w-]+ )?(\d+\.\d+\.\d+\S*)/m.exec(stdout)?.[1],
};
