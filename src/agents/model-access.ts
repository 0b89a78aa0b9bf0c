import type { Role } from "../core/model/basics.ts";
import type { Config } from "../core/model/config.ts";
import { settingFor } from "../core/routes/catalogue.ts";
import { enginesInUse } from "../core/steering/engines.ts";
import { VENDORS } from "./relay/vendors.ts";

const MODEL_KEYS = [
  ...Object.values(VENDORS).flatMap(({ keys }) => keys),
  "GOOGLE_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
];
const CLOUD_SWITCHES = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
/** Values like `1` or `production` are settings. Treating them as secrets would refuse ordinary work. */
const SETTING = /^(.{0,7}|[a-z]{8,15})$/is;

/** Whether a plan pays for Claude Code, so that dollars are only estimates. Claude Code prefers a key to a plan. */
export function usesSubscription(config: Config, env: NodeJS.ProcessEnv): boolean {
  const metered = env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN || usesCloudProvider(env);
  return enginesInUse(config).some(({ kind }) => kind === "claude") && !metered;
}

export function usesCloudProvider(env: NodeJS.ProcessEnv): boolean {
  return CLOUD_SWITCHES.some((name) => /^(1|true|yes|on)$/i.test(env[name] ?? ""));
}

/** Exact values that agents, checks and installs hold, and that the loop must never publish. */
export function modelSecrets(config: Config, env: NodeJS.ProcessEnv): string[] {
  const values = (names: string[]) => names.flatMap((name) => env[name] || []);
  const held = values([...MODEL_KEYS, ...Object.values(config.env).flat()]);
  return [...new Set(held.filter((value) => !SETTING.test(value)))];
}

/** Takes every vendor's key out of an environment, but for those that the config passes to the role. */
export function withoutModelKeys(config: Config, role: Role): NodeJS.ProcessEnv {
  const withheld = MODEL_KEYS.filter((name) => !settingFor(config.env, role)?.includes(name));
  return Object.fromEntries(withheld.map((name) => [name, undefined]));
}
