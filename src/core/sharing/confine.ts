import type { Config } from "../model/config.ts";

/** Keys that act on the host: outside the sandbox, with its secrets, or through its network. */
const HOST_KEYS = ["hooks", "env", "sandbox"] as const satisfies (keyof Config)[];

/** An engine's other keys name programs, addresses and secrets of the host. */
const PLAIN_ENGINE_KEYS = ["kind", "model", "models"];

export interface Confined {
  config: Config;
  /** Keys whose value was replaced. */
  ignored: (keyof Config)[];
  /** Keys that are not granted, and that nothing can stand in for. */
  refused: (keyof Config)[];
}

/**
 * Whoever can push to a repository writes its config, so it says only how the repository's own work is done.
 * What reaches the host comes from `granted`, which the host's owner chose.
 */
export function confine(asked: Config, granted: Config, defaults: Config): Confined {
  const differs = (key: keyof Config, other: Config) =>
    JSON.stringify(asked[key]) !== JSON.stringify(other[key]);
  const config: Config = {
    ...asked,
    ...Object.fromEntries(HOST_KEYS.map((key) => [key, granted[key]])),
    budgetDayUsd: Math.min(asked.budgetDayUsd, Math.max(granted.budgetDayUsd, defaults.budgetDayUsd)),
  };
  const isPlain = Object.keys(asked.engine).every((key) => PLAIN_ENGINE_KEYS.includes(key));
  return {
    config,
    ignored: [...HOST_KEYS, "budgetDayUsd" as const].filter(
      (key) => differs(key, config) && differs(key, defaults),
    ),
    refused: !isPlain && differs("engine", granted) ? ["engine"] : [],
  };
}
