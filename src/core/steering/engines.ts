import type { Role } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { CliName, EngineChoice, EngineConfig } from "../model/engine.ts";
import type { Override } from "../model/steering.ts";
import { settingFor } from "../routes/catalogue.ts";

const CLI_NAMES: CliName[] = ["claude", "codex", "gemini", "opencode"];

/** The engines that an order may name: the config's, and those that need no settings. */
export function enginesOf({ engine }: Config): EngineConfig[] {
  return [engine, ...CLI_NAMES.filter((kind) => kind !== engine.kind).map((kind) => ({ kind }))];
}

/** The engines that the config can give a task to, its own first. */
export function enginesInUse(config: Config): EngineConfig[] {
  const choices = [...Object.values(config.roleEngines ?? {}), ...(config.fallbackEngines ?? [])];
  const engines = choices.flatMap((choice) => (choice ? engineFor(config, overrideOf(choice)) : []));
  return [...new Map([config.engine, ...engines].map((engine) => [JSON.stringify(engine), engine])).values()];
}

/** Whether a subscription, if there is one, is this engine's. The Action can be told of one for a `command` engine. */
export function takesSubscription(config: Config, { kind }: EngineConfig): boolean {
  return kind === (enginesInUse(config).some((engine) => engine.kind === "claude") ? "claude" : "command");
}

export function overrideOf({ kind, model }: EngineChoice): Override {
  return { engine: kind, ...(model && { model }) };
}

/** The config's choice for a role, where that is not `engine`. */
export function roleOverride({ roleEngines }: Config, role: Role): Override | undefined {
  const choice = settingFor(roleEngines, role);
  return choice && overrideOf(choice);
}

export function engineFor(config: Config, override: Override | undefined): EngineConfig {
  const engine = enginesOf(config).find(({ kind }) => kind === override?.engine) ?? config.engine;
  if (!override?.model || engine.kind === "command") return engine;
  return { ...engine, model: override.model, models: undefined };
}

/** Nothing, when the engine chooses. */
export function modelFor(engine: EngineConfig, role: Role): string | undefined {
  return engine.kind === "command" ? undefined : (settingFor(engine.models, role) ?? engine.model);
}

/** The name that people see on a task's work. A loop goes by its engine's name unless it was given one. */
export function agentName(config: Config, loopName: string, override: Override | undefined): string {
  return loopName === config.engine.kind ? engineFor(config, override).kind : loopName;
}
