import type { Role } from "./basics.ts";

/** Claude Code, Codex, Gemini CLI or opencode. */
export type CliName = "claude" | "codex" | "gemini" | "opencode";

/** A coding agent's own program, run headless. */
interface Cli {
  /** The model for every role that `models` does not name. The program's own default when unset. */
  model?: string;
  /** A model per role. */
  models?: Partial<Record<Role, string>>;
}

/** Claude Code. */
export interface ClaudeEngine extends Cli {
  kind: "claude";
}

/** OpenAI's Codex CLI. It needs `OPENAI_API_KEY`. */
export interface CodexEngine extends Cli {
  kind: "codex";
}

/** Gemini CLI. It needs `GEMINI_API_KEY`. */
export interface GeminiEngine extends Cli {
  kind: "gemini";
}

/** opencode. Its models are named `provider/model`, and it needs that provider's key. */
export interface OpencodeEngine extends Cli {
  kind: "opencode";
}

export type CliEngine = ClaudeEngine | CodexEngine | GeminiEngine | OpencodeEngine;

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
export type EngineConfig = ClaudeEngine | CodexEngine | GeminiEngine | OpencodeEngine | CommandEngine;

/** An engine, and perhaps one of its models. */
export interface EngineChoice {
  /** The coding agent. */
  kind: CliName;
  /** Its model. When unset, the one under `engine` if that is of this kind, else the program's own default. */
  model?: string;
}

/** Dollars for a million tokens. */
export interface Price {
  /** @minimum 0 */
  input: number;
  /**
   * For input that is read from the vendor's cache. As `input` when unset.
   * @minimum 0
   */
  cachedInput?: number;
  /** @minimum 0 */
  output: number;
}

export interface EngineSettings {
  /**
   * The coding agent.
   * @default {"kind": "claude"}
   */
  engine: EngineConfig;
  /** Another coding agent for some roles, so that one vendor can review another's work. */
  roleEngines?: Partial<Record<Role, EngineChoice>>;
  /** While a task's engine is at its usage limit, the first of these that is not paused takes the task. */
  fallbackEngines?: EngineChoice[];
  /**
   * What tokens cost where Codex, Gemini CLI or opencode names no price, by `model` or else by `kind`. The dollar
   * budgets count them so. Without an entry, a million cost $5 in, $0.50 from the cache and $30 out.
   */
  prices?: Record<string, Price>;
}
