import { isAbsolute, resolve } from "node:path";
import { LoopError } from "../core/errors.ts";
import type { Usage } from "../core/model/basics.ts";
import type { Task } from "../core/model/task.ts";
import { cut, cutStart, LIMITS, oneLine } from "../core/text.ts";
import { NO_USAGE } from "../core/usage.ts";
import { isObject, parseAnswer, parseObject } from "./answer.ts";
import type { Engine, Turn, TurnEnd, TurnResult } from "./engine.ts";
import { findProgram, isFile } from "./find-program.ts";
import { renderOpening, renderProjectInstructions } from "./instructions.ts";
import type { EngineOptions } from "./open-engine.ts";
import { readRole } from "./role.ts";
import type { ShellResult } from "./sandbox.ts";

const PAUSE_CAUSES = ["usage-limit", "rejected-key", "outage"] as const;

export function openCommandEngine(command: string[], { sandbox, env, checkout }: EngineOptions): Engine {
  const [name = "", ...args] = command;
  const isRelative = name.includes("/") && !isAbsolute(name);
  const locate = (folder: string) => findProgram(isRelative ? resolve(folder, name) : name, env);
  const missing = `The agent program ${name} was not found, or is not executable.`;

  return {
    async verify() {
      if (locate(checkout ?? process.cwd())) return;
      throw new LoopError("agent-missing", missing, {
        hint: "Install it, or correct engine.command in .repo-ai.json. A relative path starts at the checkout.",
      });
    },

    async run(turn): Promise<TurnResult> {
      const { task, site, signal } = turn;
      const program = locate(site.checkout);
      if (!program) return { end: { kind: "failed", detail: missing }, usage: NO_USAGE, denials: [] };
      const argv = [program, ...args.map((arg) => preferCheckout(arg, site.checkout))];

      let lastLine = "";
      const result = await sandbox.runProgram({
        target: task.role,
        readOnly: !readRole(task).may.edit,
        argv,
        site,
        signal,
        input: `${JSON.stringify(renderTask(turn))}\n`,
        programs: argv.filter((arg) => isAbsolute(arg) && isFile(arg)),
        onLine(line) {
          lastLine = line;
          if (!line.startsWith("{")) turn.onActivity(oneLine(cut(line, LIMITS.title)));
        },
      });
      const reply = parseObject(lastLine);
      const end: TurnEnd = signal.aborted
        ? { kind: "aborted" }
        : parseEnd(task, { ...result, lastLine, reply });
      return { end, usage: parseUsage(reply?.usage), denials: result.denials };
    },
  };
}

/** A branch must not choose the script that builds or reviews it, so a file's name means the checkout's copy. */
function preferCheckout(arg: string, checkout: string): string {
  const path = resolve(checkout, arg);
  return isFile(path) ? path : arg;
}

function renderTask(turn: Turn): Task {
  const { task, budget } = turn;
  const parts = [readRole(task).instructions, renderProjectInstructions(turn), renderOpening(turn)];
  return { ...task, budget: { ...task.budget, ...budget }, prompt: parts.filter(Boolean).join("\n\n") };
}

interface Exit extends ShellResult {
  lastLine: string;
  reply: Record<string, unknown> | undefined;
}

function parseEnd(task: Task, { exitCode, output, lastLine, reply }: Exit): TurnEnd {
  const cause = PAUSE_CAUSES.find((cause) => cause === reply?.unavailable);
  if (cause) {
    const detail = typeof reply?.summary === "string" ? reply.summary : `The agent reported: ${cause}.`;
    const until = typeof reply?.until === "string" ? Date.parse(reply.until) : Number.NaN;
    return { kind: "unavailable", cause, detail: cut(detail, LIMITS.finding), ...(until > 0 && { until }) };
  }
  if (exitCode === 0 && reply) return parseAnswer(task, reply);

  const problem =
    exitCode === 0 ? "did not end its output with a JSON object" : `exited with code ${exitCode}`;
  const detail = [
    `The agent ${problem}.`,
    lastLine && `Its last line: ${cut(lastLine, LIMITS.title)}`,
    cutStart(output.trim(), LIMITS.finding),
    task.step &&
      `If the program does not know the role ${task.role}, the label route:change goes on without it.`,
  ];
  return { kind: "failed", detail: detail.filter(Boolean).join("\n") };
}

function parseUsage(usage: unknown): Usage {
  if (!isObject(usage)) return NO_USAGE;
  const usd = parseAmount(usage.usd);
  const outputTokens = Math.round(parseAmount(usage.outputTokens));
  return { usd, outputTokens, unpricedTokens: usd > 0 ? 0 : outputTokens, estimated: false };
}

function parseAmount(value: unknown): number {
  return typeof value === "number" && Number.isFinite(value) ? Math.max(0, value) : 0;
}
