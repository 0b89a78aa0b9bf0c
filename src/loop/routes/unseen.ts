import { reveal } from "../config/explain.ts";
import type { Flaw } from "./mistake.ts";

const UNSEEN = /(?! )[\p{Cc}\p{Zs}\u200b\ufeff“”‘’]|^ | $/u;

/** A label or path that only looks right would never match, and nothing would say so. */
export function findUnseen(path: Flaw["path"], values: string[] = []): Flaw[] {
  return values.flatMap((value, index) =>
    UNSEEN.test(value)
      ? {
          path: [...path, index],
          problem: `"${reveal(value)}" holds an invisible character or a curly quote`,
          hint: "Type it again, with plain spaces and straight quotes.",
        }
      : [],
  );
}
