import type { Engine, Site } from "../../agents/engine.ts";
import type { Sandbox } from "../../agents/sandbox.ts";
import type { Check } from "../../core/model/board.ts";
import type { Config } from "../../core/model/config.ts";
import type { Git } from "../../git/git.ts";
import type { Worktree } from "../../git/worktree.ts";

/** Everything that running a task needs. None of it can write to GitHub's API. */
export interface Bench {
  git: Git;
  config: Config;
  engine: Engine;
  sandbox: Pick<Sandbox, "enabled" | "runShell" | "runProgram">;
  /** CLAUDE.md and AGENTS.md, from a trusted source. */
  projectInstructions: string;
  /** Holds the task logs and the dependency cache. No agent may be able to write there. */
  stateDir: string;
  /** The exact secrets that the loop knows, such as its own token. */
  secrets(): Promise<string[]>;
  /** The raw log of a failed CI job, if it has one. */
  readFailedLog(check: Check): Promise<string | undefined>;
  /** The task will start no further agent, check or preview. What is left is to save and tidy. */
  onWindDown?(): void;
}

/** The part that makes worktrees ready and runs commands in them. */
export type Workshop = Pick<Bench, "git" | "config" | "sandbox" | "stateDir">;

export interface Controls {
  signal: AbortSignal;
  /** Called with a short line for each thing that happens. */
  onActivity(line: string): void;
}

export function siteOf({ checkout }: Git, { path, scratch }: Worktree): Site {
  return { worktree: path, gitDir: checkout.gitDir, checkout: checkout.root, scratch };
}
