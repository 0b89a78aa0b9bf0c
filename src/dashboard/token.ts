import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LoopError } from "../core/errors.ts";
import { readSecret } from "../loop/read-secret.ts";

const VARIABLE = "REPO_AI_DASHBOARD_TOKEN";
/** It travels in a header. */
const USABLE = /^[!-~]{16,512}$/;

/** The environment's token, or else the one kept in `dataDir`, which the first start makes. */
export function readToken(dataDir: string, env: NodeJS.ProcessEnv): string {
  const given = readSecret(env, VARIABLE);
  const file = join(dataDir, "dashboard-token");
  const token = given ?? readOrMake(dataDir, file);
  if (USABLE.test(token)) return token;
  const problem = "is not 16 to 512 ASCII characters without spaces";
  throw new LoopError("bad-token", `The token in ${given === undefined ? file : VARIABLE} ${problem}.`, {
    hint: given === undefined ? "Delete the file to get a new one." : "Make one: openssl rand -hex 24",
    usage: true,
  });
}

function readOrMake(dataDir: string, file: string): string {
  mkdirSync(dataDir, { recursive: true });
  try {
    writeFileSync(file, `${randomBytes(24).toString("base64url")}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return readFileSync(file, "utf8").trim();
}
