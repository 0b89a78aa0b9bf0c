import type { Role } from "../../core/model/basics.ts";
import type { Site } from "../engine.ts";
import { usesCloudProvider, withoutModelKeys } from "../model-access.ts";
import type { EngineOptions } from "../open-engine.ts";
import { packagePath } from "../package-root.ts";
import { hostOf } from "../policy/network.ts";
import { roleFolder } from "../policy/scratch.ts";
import { findCli } from "../programs.ts";
import type { ProgramRequest } from "../sandbox.ts";

/** Keys that Claude Code can take from a file descriptor, out of its shell's sight. In its order of choice. */
const DESCRIPTOR_VARIABLES = {
  ANTHROPIC_API_KEY: "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
  CLAUDE_CODE_OAUTH_TOKEN: "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR",
};

/** The user's choices of provider, model and limits. */
const USER_SETTINGS =
  /^(ANTHROPIC_\w+|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|MAX_(RETRIES|OUTPUT_TOKENS)|EFFORT_LEVEL)|API_TIMEOUT_MS|BASH_(DEFAULT|MAX)_TIMEOUT_MS)$/;

const DEFAULTS = {
  // Claude Code's own default spends three minutes on a rejected key. The loop retries longer outages.
  CLAUDE_CODE_MAX_RETRIES: "6",
  // A project's test suite often needs more than the usual two minutes.
  BASH_DEFAULT_TIMEOUT_MS: "600000",
};

const HEADLESS = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  // It would wait for a later turn that never comes.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_DISABLE_CRON: "1",
  // Instructions come from the role and the trusted project instructions, and from nowhere else.
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1",
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
  // Set when the loop itself was started from Claude Code.
  CLAUDECODE: undefined,
};

export function hasKey(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.ANTHROPIC_API_KEY || env.CLAUDE_CODE_OAUTH_TOKEN || env.ANTHROPIC_AUTH_TOKEN);
}

/** What a task and a person's visit both start Claude Code with. Under a login it has no `folder` of its own. */
export function claudeRequest(options: EngineOptions, site: Site, role: Role) {
  const program = findCli("claude", options.env);
  const access = modelAccess(options, site, role);
  const readable = [packagePath(".claude-plugin"), packagePath("skills")];
  const request = { ...access, target: role, site, programs: [program], readable };
  return { program, folder: access.env?.CLAUDE_CONFIG_DIR, request };
}

/** What Claude Code needs to reach its model. */
export function modelAccess(
  { config, env, sandbox }: EngineOptions,
  site: Site,
  role: Role,
): Pick<ProgramRequest, "env" | "secret" | "domains"> {
  const [name, descriptor] = Object.entries(DESCRIPTOR_VARIABLES).find(([name]) => env[name]) ?? [];
  // A login lives in the user's own config folder, which only an unconfined agent can use.
  const usesLogin = !sandbox.enabled && !hasKey(env) && !usesCloudProvider(env);
  return {
    secret: name && env[name],
    domains: hostOf(env.ANTHROPIC_BASE_URL || "https://api.anthropic.com"),
    env: {
      ...withoutModelKeys(config, role),
      ...DEFAULTS,
      ...Object.fromEntries(Object.entries(env).filter(([name]) => USER_SETTINGS.test(name))),
      ...HEADLESS,
      ANTHROPIC_API_KEY: undefined,
      CLAUDE_CODE_OAUTH_TOKEN: undefined,
      ...(descriptor && { [descriptor]: "3" }),
      ...(!usesLogin && { CLAUDE_CONFIG_DIR: `${roleFolder(site, role)}/claude` }),
    },
  };
}
