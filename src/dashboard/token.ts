import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import { readSecret } from "../loop/read-secret.ts";

const VARIABLE = "REPO_AI_DASHBOARD_TOKEN";
/** It travels in a header. */
const USABLE = /^[!-~]{16,512}$/;

/** The environment's token, or else the one kept in `dataDir`, which the first start makes. */
export function readToken(dataDir: string, env: NodeJS.ProcessEnv): { token: string; source: string } {
  const given = readSecret(env, VARIABLE);
  const file = join(dataDir, "dashboard-token");
  const token = given ?? readOrMake(dataDir, file);
  const named = env[VARIABLE]?.trim() ? VARIABLE : env[`${VARIABLE}_FILE`];
  const source = named || file;
  if (USABLE.test(token)) return { token, source };
  const problem = "is not 16 to 512 ASCII characters without spaces";
  throw new LoopError("bad-token", `The token in ${source} ${problem}.`, {
    hint: given === undefined ? "Delete the file to get a new one." : "Make one: openssl rand -hex 24",
    usage: true,
  });
}

function readOrMake(dataDir: string, file: string): string {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(file, `${randomBytes(24).toString("base64url")}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return readFileSync(file, "utf8").trim();
}
