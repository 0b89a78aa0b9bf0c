import { execa } from "execa";
import type { Turn, TurnEnd, TurnResult } from "../../src/agents/engine.ts";
import type { ShellRequest } from "../../src/agents/sandbox.ts";
import type { BuilderAnswer } from "../../src/core/model/answer.ts";
import type { Config } from "../../src/core/model/config.ts";
import type { Work } from "../../src/core/model/ledger.ts";
import type { Result, Task } from "../../src/core/model/task.ts";
import { NO_USAGE } from "../../src/core/usage.ts";
import { isConfig } from "../../src/core/validators.generated.js";
import type { Bench } from "../../src/loop/task/bench.ts";
import { runTask } from "../../src/loop/task/run-task.ts";
import { createProject, type Files, writeFiles } from "../git/project.ts";

/** What the agent does in one turn. */
export type Step = (turn: Turn) => TurnEnd | TurnResult | Promise<TurnEnd>;

export const LOOP_TOKEN = "made-up-token-of-the-loop";
/** Put together here, so that no scanner finds it in this file. */
export const MADE_UP_KEY = ["ghp", "aB3dE6gH9".repeat(4)].join("_");

const TASK: Task = {
  version: 1,
  id: "claim-1",
  role: "implement",
  repository: "owner/project",
  issue: { number: 7, title: "Add a greeting", body: "Say hello." },
  branch: "ai-7-add-a-greeting",
  base: "main",
  workspace: "ai-7-add-a-greeting",
  remarks: [],
  feedback: [],
  findings: [],
  failedChecks: [],
  issueEdited: false,
  budget: { usd: 10, outputTokens: 1000, minutes: 5 },
};

/** Real git and a real shell, with an agent that follows a script. */
export async function createBench(files?: Files, config: Partial<Config> = {}) {
  const project = await createProject(files);
  const turns: Turn[] = [];
  const shells: ShellRequest[] = [];
  if (!isConfig(config)) throw new Error("The test's config is invalid.");

  const bench: Omit<Bench, "engine"> = {
    git: project.git,
    config,
    projectInstructions: "",
    stateDir: project.git.stateDir,
    secrets: async () => [LOOP_TOKEN],
    readFailedLog: async () => undefined,
    sandbox: {
      runProgram: () => Promise.reject(new Error("This bench runs no previews.")),
      async runShell(request) {
        shells.push(request);
        const options = { cwd: request.site.worktree, env: project.env, extendEnv: false };
        const { exitCode = 1, all } = await execa("sh", ["-c", request.command], {
          ...options,
          all: true,
          reject: false,
        });
        return { exitCode, output: all, denials: [] };
      },
    },
  };

  function perform(
    task: Partial<Task>,
    steps: Step[],
    signal = new AbortController().signal,
  ): Promise<Result> {
    const script = [...steps];
    async function run(turn: Turn): Promise<TurnResult> {
      turns.push(turn);
      const step = script.shift();
      if (!step) throw new Error("The agent was run more often than the test expects.");
      const end = await step(turn);
      return "end" in end ? end : { end, usage: NO_USAGE, denials: [] };
    }
    const engine = { verify: async () => {}, run };
    return runTask({ ...bench, engine }, { ...TASK, ...task }, { signal, onActivity() {} });
  }

  return {
    ...project,
    bench,
    turns,
    shells,
    perform,
    worktree: `${project.checkout.worktreesDir}/${TASK.workspace}`,
    /** The paths in which a commit differs from another. */
    changed: (commit: string, from = project.first) =>
      project.run(project.root, "diff", "--name-only", from, commit).split("\n"),
    show: (format: string, commit: string) =>
      project.run(project.root, "log", "-1", `--format=${format}`, commit),
  };
}

export function edit(files: Files, answer: Partial<BuilderAnswer> = {}) {
  return ({ site }: Turn): TurnEnd => {
    writeFiles(site.worktree, files);
    return { kind: "built", answer: { outcome: "done", summary: "Did it.", ...answer } };
  };
}

export function workOf({ outcome }: Result): Work {
  if (outcome.kind !== "built") throw new Error(`Nothing was built: ${JSON.stringify(outcome)}`);
  return outcome.work;
}

export function detailOf({ outcome }: Result): string {
  return "detail" in outcome ? outcome.detail : "";
}
