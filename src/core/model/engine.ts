import type { Role } from "./basics.ts";

/** Headless Claude Code, running the role skills. */
export interface ClaudeEngine {
  kind: "claude";
  /** The model for every role that `models` does not name. Claude Code's own default when unset. */
  model?: string;
  /** A model per role. */
  models?: Partial<Record<Role, string>>;
}

/** Any program: it gets the task on stdin and prints its answer as the last line of stdout. */
export interface CommandEngine {
  kind: "command";
  /**
   * The program and its arguments. No shell is involved.
   * @minItems 1
   */
  command: string[];
}

/** @discriminator kind */
export type EngineConfig = ClaudeEngine | CommandEngine;

export interface EngineSettings {
  /**
   * The coding agent.
   * @default {"kind": "claude"}
   */
  engine: EngineConfig;
}
