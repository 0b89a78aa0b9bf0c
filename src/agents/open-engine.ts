import type { Config } from "../core/model/config.ts";
import { openClaudeEngine } from "./claude/claude-engine.ts";
import { openCliEngine } from "./cli/cli-engine.ts";
import { codex } from "./cli/codex.ts";
import { gemini } from "./cli/gemini.ts";
import { opencode } from "./cli/opencode.ts";
import { openCommandEngine } from "./command-engine.ts";
import type { Engine } from "./engine.ts";
import type { Sandbox } from "./sandbox.ts";

export interface EngineOptions {
  config: Config;
  sandbox: Sandbox;
  /** The loop's own environment. */
  env: NodeJS.ProcessEnv;
  /** Where `verify` looks for a program given by a relative path. The working folder by default. */
  checkout?: string;
}

export function openEngine(options: EngineOptions): Engine {
  const { engine } = options.config;
  switch (engine.kind) {
    case "claude":
      return openClaudeEngine(engine, options);
    case "codex":
    case "gemini":
    case "opencode":
      return openCliEngine({ codex, gemini, opencode }[engine.kind], engine, options);
    case "command":
      return openCommandEngine(engine.command, options);
  }
}
