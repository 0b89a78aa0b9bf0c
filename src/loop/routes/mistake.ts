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
