import { LoopError } from "../../core/errors.ts";
import { parseObject } from "../answer.ts";
import type { Site } from "../engine.ts";
import { usesCloudProvider } from "../model-access.ts";
import type { EngineOptions } from "../open-engine.ts";
import { askCli, findCli, VERSION_QUESTION } from "../programs.ts";
import { hasKey, modelAccess } from "./access.ts";

/** Starts Claude Code the way a task would, and asks whether it has a credential. No model is called. */
export async function verifyClaude(options: EngineOptions): Promise<void> {
  const { env, sandbox } = options;
  findCli("claude", env);
  if (sandbox.enabled && !hasKey(env) && !usesCloudProvider(env)) {
    throw signedOut("Claude Code has no key, and a login is out of its reach in the sandbox.");
  }
  const question = { args: ["auth", "status"], parse: parseObject, access: trialAccess(options) };
  const status = await askCli(options, "claude", question);
  if (status.loggedIn !== true) throw signedOut("Claude Code is not signed in.");
}

export function readClaudeVersion(options: EngineOptions): Promise<string> {
  return askCli(options, "claude", { ...VERSION_QUESTION, access: trialAccess(options) });
}

function trialAccess(options: EngineOptions) {
  return (site: Site) => modelAccess(options, site, "implement");
}

function signedOut(message: string): LoopError {
  return new LoopError("agent-signed-out", message, {
    hint: "Run `claude setup-token` and export the token as CLAUDE_CODE_OAUTH_TOKEN, or export ANTHROPIC_API_KEY.",
  });
}
