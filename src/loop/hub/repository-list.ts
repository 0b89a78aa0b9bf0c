import { existsSync } from "node:fs";
import { mkdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { LoopError } from "../../core/errors.ts";
import { SECOND } from "../../core/time.ts";
import { ifPresent, writeAtomically } from "../../git/files.ts";
import { readSettingsFile } from "../config/read-config.ts";
import { keyOf } from "./folders.ts";

export const LIST_FILE = "repositories.json";

const VERSION = 1;
const HINT = 'Correct it. It looks like {"version": 1, "repositories": [{"name": "OWNER/NAME"}]}.';

/** A lock is held for one read and one write, so an older one was left by a kill. */
const STALE_LOCK = 10 * SECOND;

export interface Listed {
  /** `owner/name` */
  name: string;
  /** Its config may reach beyond the sandbox's defaults. */
  trusted?: boolean;
}

/** Both parts become folders' names. */
export function isRepositoryName(name: unknown): name is string {
  return typeof name === "string" && /^\w[\w.-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/.test(name);
}

export function readList(dataDir: string): Listed[] {
  const path = join(dataDir, LIST_FILE);
  if (!existsSync(path)) return [];
  const refuse = (problem: string, hint = HINT) =>
    new LoopError("list-invalid", `${path} ${problem}.`, { hint, usage: true });

  const errors: ParseError[] = [];
  const text = readSettingsFile(dataDir, LIST_FILE, "Save it as a UTF-8 text file.");
  const { version, repositories } = parse(text, errors, { allowTrailingComma: true }) ?? {};
  if (errors[0])
    throw refuse(`is not JSON: ${printParseErrorCode(errors[0].error)} at character ${errors[0].offset}`);
  if (version > VERSION) throw refuse(`has the newer format ${version}`, "Upgrade repo-ai.");
  if (version !== VERSION || !Array.isArray(repositories))
    throw refuse("lacks its version or its repositories");
  const wrong = repositories.findIndex(
    (entry) => !isRepositoryName(entry?.name) || ![undefined, true, false].includes(entry.trusted),
  );
  if (wrong >= 0) throw refuse(`cannot be understood at entry ${wrong + 1}`);
  return repositories;
}

/** Replaces one repository's entry, or with undefined drops it. Resolves to the entry that was there. */
export async function changeList(
  dataDir: string,
  name: string,
  change: (entry: Listed | undefined) => Listed | undefined,
): Promise<Listed | undefined> {
  const path = join(dataDir, LIST_FILE);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await lock(`${path}.lock`);
  try {
    const list = readList(dataDir);
    const before = list.find((entry) => keyOf(entry.name) === keyOf(name));
    const repositories = [...list.filter((entry) => keyOf(entry.name) !== keyOf(name)), change(before) ?? []]
      .flat()
      .sort((a, b) => keyOf(a.name).localeCompare(keyOf(b.name), "en"));
    await writeAtomically(path, `${JSON.stringify({ version: VERSION, repositories }, null, 2)}\n`);
    return before;
  } finally {
    await rm(`${path}.lock`, { force: true });
  }
}

async function lock(path: string): Promise<void> {
  for (;;) {
    try {
      return await writeFile(path, "", { flag: "wx" });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const held = await ifPresent(stat(path));
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK) await rm(path, { force: true });
    await sleep(Math.random() * 20);
  }
}
