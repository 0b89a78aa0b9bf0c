import type { Explanation } from "../config/explain.ts";

export interface Mistake extends Explanation {
  file: string;
  line: number;
}

/** A mistake at a place in a file's settings, such as `["steps", 2, "role"]`. */
export interface Flaw extends Explanation {
  path: (string | number)[];
}

export function renderMistake({ file, line, problem }: Mistake): string {
  return `${file}, line ${line}: ${problem}.`;
}

export function renderMistakes(mistakes: Mistake[]): string {
  return mistakes.map((mistake) => `${renderMistake(mistake)}\n  ${mistake.hint}`).join("\n");
}

export type Rule = [broken: unknown, key: string, problem: string, hint: string];

export function flawsAmong(rules: Rule[], under: Flaw["path"] = []): Flaw[] {
  return rules
    .filter(([broken]) => broken)
    .map(([, key, problem, hint]) => ({ path: [...under, key], problem, hint }));
}

export function repeats<Key extends string>(
  path: Flaw["path"],
  key: Key,
  entries: Record<Key, string>[],
): Flaw[] {
  return entries.flatMap((entry, index) =>
    entries.findIndex((other) => other[key] === entry[key]) < index
      ? {
          path: [...path, index, key],
          problem: `the ${key} ${entry[key]} is used twice`,
          hint: "Rename one of the two.",
        }
      : [],
  );
}
