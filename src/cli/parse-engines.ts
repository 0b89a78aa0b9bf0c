import { alike, MOST_ATTEMPTS } from "../core/attempts/lineup.ts";
import type { Override } from "../core/model/steering.ts";
import { usageError } from "./input.ts";
import { parseWhole } from "./parse-amount.ts";

const USUAL_COUNT = 3;

/** One for each attempt that `-n` and `--engines` ask for. */
export function parseEngines(count: string | undefined, list: string | undefined): Override[] {
  const wanted = parseWhole("-n", count, 1, MOST_ATTEMPTS);
  if (list === undefined) return alike(wanted ?? USUAL_COUNT).engines;
  const engines = list.split(",").flatMap((entry) => {
    const [, engine, times = "1"] = /^([\w-]+)(?::(\d+))?$/.exec(entry.trim()) ?? [];
    if (!engine)
      throw usageError(`"${entry}" is not an engine and a count.`, "Write them as claude:2,codex:1.");
    return Array.from({ length: parseWhole(engine, times, 1, MOST_ATTEMPTS) ?? 1 }, () => ({ engine }));
  });
  if (engines.length > MOST_ATTEMPTS)
    throw usageError(`--engines asks for ${engines.length} attempts.`, `Ask for at most ${MOST_ATTEMPTS}.`);
  if (wanted !== undefined && wanted !== engines.length)
    throw usageError(`-n asks for ${wanted} attempts, and --engines for ${engines.length}.`, "Leave -n out.");
  return engines;
}
