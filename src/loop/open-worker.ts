import { join } from "node:path";
import { lastBuilder } from "../agents/conversation.ts";
import type { Engine, Visit, VisitResult } from "../agents/engine.ts";
import { modelSecrets } from "../agents/model-access.ts";
import { openEngine } from "../agents/open-engine.ts";
import { isTemporary, LoopError, messageOf } from "../core/errors.ts";
import type { EngineConfig } from "../core/model/engine.ts";
import type { Override } from "../core/model/steering.ts";
import type { Result, Task } from "../core/model/task.ts";
import { engineFor, enginesInUse, roleOverride } from "../core/steering/engines.ts";
import { cut, LIMITS } from "../core/text.ts";
import { NO_USAGE } from "../core/usage.ts";
import { verifyIdentity } from "../git/commit.ts";
import { readText } from "../git/files.ts";
import type { Worktree } from "../git/worktree.ts";
import type { LocalLoop } from "./open-loop.ts";
import { openProjectSandbox } from "./open-sandbox.ts";
import type { Worker } from "./run/crew.ts";
import { type AddedWorkspace, addWorkspace } from "./task/add-workspace.ts";
import { type Bench, siteOf } from "./task/bench.ts";
import { redact } from "./task/secrets.ts";
import { vetResult } from "./task/vet-result.ts";
import { runOccupying } from "./workspaces/run-occupying.ts";

const INSTRUCTION_FILES = ["CLAUDE.md", "AGENTS.md"];

/** Runs tasks on this machine, and guards what leaves it. */
export interface LocalWorker extends Worker {
  /** Throws, saying what to install or set, unless this task could run, or else any that the config can give. */
  verify(task?: Pick<Task, "override">): Promise<void>;
  redact(text: string): Promise<string>;
  addWorkspace(slug: string): Promise<AddedWorkspace>;
  /** With the engine that the override names, or else the role's. */
  benchFor(task: Pick<Task, "role" | "override">): Bench;
  /** Opens the conversation of the engine that last built here. `override` chooses when none has. */
  attach(
    worktree: Worktree,
    visit: Pick<Visit, "signal" | "prompt"> & { override?: Override },
  ): Promise<VisitResult>;
}

interface WorkerOptions extends Pick<Bench, "onWindDown"> {
  sandbox: boolean;
  /** Takes the place of the one in the config. */
  engine?: Engine;
  /** Takes the place of the checkout's CLAUDE.md and AGENTS.md. */
  instructions?: string;
}

/** As much of a loop as its tasks need. */
type Workplace = Pick<LocalLoop, "checkout" | "config" | "env" | "git"> &
  Partial<Pick<LocalLoop, "settingsDir" | "guest">> & {
    github: Pick<LocalLoop["github"], "secrets" | "readFailedLog">;
  };

export async function openWorker(loop: Workplace, options: WorkerOptions): Promise<LocalWorker> {
  const { checkout, config, env, git, github } = loop;
  const sandbox = openProjectSandbox(loop, options.sandbox);
  const open = (engine: EngineConfig) =>
    options.engine ?? openEngine({ config: { ...config, engine }, sandbox, env, checkout: checkout.root });
  const bench: Bench = {
    git,
    config,
    sandbox,
    engine: open(config.engine),
    projectInstructions: options.instructions ?? (await readInstructions(loop.settingsDir ?? checkout.root)),
    stateDir: git.stateDir,
    secrets: async () => [...(await github.secrets()), ...modelSecrets(config, env)],
    readFailedLog: (check) => github.readFailedLog(check),
    onWindDown: options.onWindDown,
  };
  const benchFor = ({
    role,
    override = roleOverride(config, role),
  }: Pick<Task, "role" | "override">): Bench => ({
    ...bench,
    engine: open(engineFor(config, override)),
  });
  return {
    async verify(task) {
      const engines = task ? [engineFor(config, task.override)] : enginesInUse(config);
      await sandbox.verify();
      await Promise.all([...engines.map((engine) => open(engine).verify()), verifyIdentity(git)]);
    },
    // Whatever one task trips over costs that issue an attempt, and must not stop the others.
    run: (task, controls) =>
      runOccupying(benchFor(task), task, controls).catch((error: unknown) =>
        failed({ version: 1, task: task.id, number: task.issue.number, usage: NO_USAGE }, error),
      ),
    vet: (result, terms) =>
      vetResult(bench, result, terms).catch((error: unknown) => {
        if (isTemporary(error)) throw error;
        return vetResult(bench, failed(result, error), terms);
      }),
    redact: async (text) => redact(text, await bench.secrets()),
    benchFor,
    addWorkspace: (slug) => addWorkspace(bench, slug),
    async attach(worktree, { override, ...visit }) {
      const site = siteOf(git, worktree);
      const { engine, projectInstructions } = benchFor({
        role: "implement",
        override: lastBuilder(site) ?? override,
      });
      if (!engine.attach) {
        throw new LoopError("usage", "This workspace's engine has no conversation that a person can join.", {
          hint: "Use --shell.",
          usage: true,
        });
      }
      await sandbox.verify();
      await engine.verify();
      return engine.attach({ ...visit, site, projectInstructions });
    },
  };
}

function failed(result: Omit<Result, "outcome">, error: unknown): Result {
  return { ...result, outcome: { kind: "failed", detail: messageOf(error) } };
}

/** From the checkout, never from a work branch. One file is often a link to the other. */
export async function readInstructions(root: string): Promise<string> {
  const texts = await Promise.all(INSTRUCTION_FILES.map((name) => readText(join(root, name))));
  return [...new Set(texts.flatMap((text) => text?.trim() || []))]
    .map((text) => cut(text, LIMITS.postedBody))
    .join("\n\n");
}
