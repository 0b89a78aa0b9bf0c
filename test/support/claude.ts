import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { installCli } from "./install-cli.ts";

/** Accepted by the scripted model, and by nothing else. */
export const MADE_UP_KEY = "made-up-model-key-0123456789";

export const installClaude = () => installCli("claude");

/** An environment built from nothing, in which Claude Code can find no real account and no real model. */
export async function claudeEnvironment(options: {
  home: string;
  modelUrl: string;
}): Promise<Record<string, string>> {
  const tmp = join(options.home, "tmp");
  mkdirSync(tmp, { recursive: true });
  return {
    PATH: [await installClaude(), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: options.home,
    TMPDIR: tmp,
    ANTHROPIC_BASE_URL: options.modelUrl,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  };
}
