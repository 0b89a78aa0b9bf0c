import { realpath } from "node:fs/promises";
import { findProgram } from "../agents/find-program.ts";
import { packagePath } from "../agents/package-root.ts";
import { shellWord } from "../core/shell-word.ts";
import { ifPresent } from "../git/files.ts";
import type { Site } from "./site.ts";

/** What to type to start the loop with this very copy, as `agentUser` if there is one. */
export async function renderStartCommand(site: Site): Promise<string> {
  const run = `${await renderSelf(site)} run${site.sandboxed ? "" : " --no-sandbox"}`;
  const user = (await site.project()).config.agentUser?.replace(/^@/, "");
  if (!user) return run;
  if (!user.endsWith("[bot]") && !site.env.GITHUB_APP_ID)
    return `GH_TOKEN=$(gh auth token --user ${shellWord(user)}) ${run}`;
  // A token in the environment would win over the App.
  const app = site.env.GITHUB_APP_ID ? "" : "GITHUB_APP_ID=ID GITHUB_APP_PRIVATE_KEY_FILE=KEY.pem ";
  return `GH_TOKEN= GITHUB_TOKEN= ${app}${run}`;
}

/** npx and npm scripts put their own `.bin` on PATH, but the user's shell does not have it. */
async function renderSelf({ env }: Site): Promise<string> {
  const self = packagePath("dist", "repo-ai.js");
  const found = findProgram("repo-ai", env);
  const lasting = found && !found.includes("/node_modules/.bin/");
  return lasting && (await ifPresent(realpath(found))) === self ? "repo-ai" : `node ${shellWord(self)}`;
}
