import { basename, dirname } from "node:path";
import { readSettingsFile } from "./config/read-config.ts";

/** The variable `name`, or else the file that `<name>_FILE` names, which is how containers are given secrets. */
export function readSecret(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const path = env[`${name}_FILE`];
  if (env[name]?.trim() || !path) return env[name]?.trim() || undefined;
  return readSettingsFile(dirname(path), basename(path), `${name}_FILE must name a UTF-8 text file.`).trim();
}
