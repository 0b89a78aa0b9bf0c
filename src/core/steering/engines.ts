import type { Role } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { EngineConfig } from "../model/engine.ts";
import type { Override } from "../model/steering.ts";

/** The engines that an order may name: the config's, and those that need no settings. */
export function enginesOf({ engine }: Config): EngineConfig[] {
  return engine.kind === "claude" ? [engine] : [engine, { kind: "claude" }];
}

export function engineFor(config: Config, override: Override | undefined): EngineConfig {
  const engine = enginesOf(config).find(({ kind }) => kind === override?.engine) ?? config.engine;
  if (!override?.model || engine.kind === "command") return engine;
  return { ...engine, model: override.model, models: undefined };
}

/** Nothing, when the engine chooses. */
export function modelFor(engine: EngineConfig, role: Role): string | undefined {
  return engine.kind === "claude" ? (engine.models?.[role] ?? engine.model) : undefined;
}
