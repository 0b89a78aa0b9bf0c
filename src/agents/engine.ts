import type { BuilderAnswer, ReporterAnswer, ReviewerAnswer } from "../core/model/answer.ts";
import type { Millis, Usage } from "../core/model/basics.ts";
import type { Pause } from "../core/model/ledger.ts";
import type { Task } from "../core/model/task.ts";

/** Where a confined process works. */
export interface Site {
  worktree: string;
  /** The repository's git data, which it may read and never write. */
  gitDir: string;
  /** The user's checkout, whose uncommitted and ignored files are none of its business. */
  checkout: string;
  /** Private to this workspace and kept between tasks. It holds the writable home, caches and conversations. */
  scratch: string;
}

/** One exchange with an agent. */
export interface Turn {
  task: Task;
  site: Site;
  /** What is particular to this task. The engine puts the role's instructions before it. */
  prompt: string;
  /** CLAUDE.md and AGENTS.md, from a trusted source. */
  projectInstructions: string;
  /**
   * Go on with this role's last conversation in this workspace, saying this instead of `prompt`.
   * An engine that has no conversation to go on with says `prompt` and then this.
   */
  followUp?: string;
  /** What is left of the task's budget. */
  budget: { usd: number; outputTokens: number };
  signal: AbortSignal;
  /** Called with a short line for each thing that the agent does. */
  onActivity(line: string): void;
}

export type TurnEnd =
  | { kind: "built"; answer: BuilderAnswer }
  | { kind: "reviewed"; answer: ReviewerAnswer }
  | { kind: "reported"; answer: ReporterAnswer }
  | { kind: "failed"; detail: string }
  | { kind: "over-budget" }
  | { kind: "unavailable"; cause: Pause["cause"]; detail: string; until?: Millis }
  | { kind: "aborted" };

export interface TurnResult {
  end: TurnEnd;
  /** Of this turn alone. */
  usage: Usage;
  /** What the sandbox refused, each with the setting that would allow it. */
  denials: string[];
}

/** A person's own conversation with a workspace's builder. */
export interface Visit extends Pick<Turn, "site" | "projectInstructions" | "signal"> {
  /** The person's first words. */
  prompt?: string;
}

export interface VisitResult extends Pick<TurnResult, "denials"> {
  exitCode: number;
}

export interface Engine {
  /** Throws a LoopError that says what to install or run when the engine cannot work. */
  verify(): Promise<void>;
  /** Of its program, where that is a known one. */
  readVersion?(): Promise<string>;
  run(turn: Turn): Promise<TurnResult>;
  /**
   * Hands this process's terminal to the agent, confined as a builder is, until the person leaves. It goes on
   * with the workspace's last builder conversation, if this engine held it. Absent without an interactive mode.
   */
  attach?(visit: Visit): Promise<VisitResult>;
}
