import type { Config, SandboxConfig } from "../model/config.ts";

/** Keys that act on the host: outside the sandbox, or with its files, secrets and money. */
export const HOST_KEYS = [
  "hooks",
  "env",
  "copyFiles",
  "chromium",
  "prices",
] as const satisfies (keyof Config)[];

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
  const differs = (key: keyof Config, other: Config) => spell(asked[key]) !== spell(other[key]);
  const config: Config = {
    ...asked,
    ...Object.fromEntries(HOST_KEYS.map((key) => [key, granted[key]])),
    sandbox: { ...granted.sandbox, ...narrowingOf(asked.sandbox, granted.sandbox) },
    budgetDayUsd: Math.min(asked.budgetDayUsd, Math.max(granted.budgetDayUsd, defaults.budgetDayUsd)),
  };
  const isPlain = Object.keys(asked.engine).every((key) => PLAIN_ENGINE_KEYS.includes(key));
  return {
    config,
    ignored: [...HOST_KEYS, "sandbox" as const, "budgetDayUsd" as const].filter(
      (key) => differs(key, config) && differs(key, defaults),
    ),
    refused: !isPlain && differs("engine", granted) ? ["engine"] : [],
  };
}

/** Anyone may ask for less. */
function narrowingOf({ denyRead, unixSockets }: SandboxConfig, granted: SandboxConfig): SandboxConfig {
  return {
    ...(denyRead && { denyRead: [...new Set([...denyRead, ...(granted.denyRead ?? [])])] }),
    ...(unixSockets === false && { unixSockets }),
  };
}

/** The same text for equal values, in whatever order their keys were written. */
function spell(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
}
