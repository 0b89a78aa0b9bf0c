import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LoopError, messageOf } from "../../core/errors.ts";
import type { Config } from "../../core/model/config.ts";
import { ownRoles } from "../routes/files.ts";
import { CONFIG_FILE, parseConfig } from "./parse-config.ts";

const LARGEST_CONFIG = 1024 * 1024;

/** The checkout's config with its defaults filled in. Only a file that is really absent means defaults. */
export function readConfig(root: string): Config {
  const path = join(root, CONFIG_FILE);
  if (!lstatSync(path, { throwIfNoEntry: false })) return parseConfig("{}");
  return parseConfig(
    readSettingsFile(root, CONFIG_FILE, "Save it as a UTF-8 text file, or delete it to use the defaults."),
    ownRoles(root),
  );
}

export function readSettingsFile(root: string, file: string, hint: string): string {
  try {
    const bytes = readFileSync(join(root, file));
    if (bytes.length > LARGEST_CONFIG) throw new Error("it is larger than 1 MB");
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new LoopError("config-unreadable", `${file} cannot be read: ${messageOf(cause)}.`, {
      hint,
      usage: true,
      cause,
    });
  }
}
