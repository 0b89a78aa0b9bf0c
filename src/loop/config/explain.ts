import { distance } from "fastest-levenshtein";
import schema from "../../../schema/config.schema.json" with { type: "json" };
import { cut } from "../../core/text.ts";
import type { SchemaError } from "../../core/validators.generated.js";

export interface Explanation {
  problem: string;
  hint: string;
}

const SYNTAX_HINTS: Record<string, string> = {
  CommaExpected: "Put a comma after the value before it.",
  ColonExpected: "Put a colon between the key and its value.",
  CloseBraceExpected: "Close the object with }.",
  CloseBracketExpected: "Close the list with ].",
  InvalidEscapeCharacter: "Write a backslash twice, or use forward slashes.",
  UnexpectedEndOfString: "End the text with a double quote on the same line.",
  EndOfFileExpected: "Remove what follows the closing }.",
};

const TYPE_EXAMPLES: Record<string, string> = {
  integer: "a whole number without quotes",
  number: "a number without quotes",
  boolean: "true or false, without quotes",
  string: "text in double quotes",
  array: 'a list, like ["a", "b"]',
  object: "an object, like {}",
};

/** Spells out the characters that look like others, or like nothing. */
export function reveal(text: string): string {
  return cut(text, 60).replace(
    /[^\x20-\x7e“”‘’]/gu,
    (sign) => `<U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}

export function explainSyntaxError(code: string, found: string): Explanation {
  return {
    problem: `this is not valid JSON ${found ? `at ${reveal(found)}` : "at the end of the file"}`,
    hint:
      SYNTAX_HINTS[code] ??
      'Use plain spaces, put keys and text in straight double quotes ("), and write true and false in lower case.',
  };
}

export function explainSchemaError(
  errors: SchemaError[],
  config: unknown,
): Explanation & { path: (string | number)[] } {
  const { instancePath = "", keyword, params = {}, message } = errors[0] ?? {};
  const path = instancePath
    .split("/")
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const name = path.length > 0 ? `"${path.join(".")}"` : "the file";
  const value = path.reduce<unknown>((parent, step) => (parent as Record<string, unknown>)[step], config);
  const is = `${name} is ${cut(JSON.stringify(value), 80)}`;

  if (keyword === "additionalProperties") {
    const key = String(params.additionalProperty);
    const meant = nearest(key, keysIn(schema));
    const hint =
      meant && meant !== key
        ? `Did you mean "${meant}"?`
        : "Remove it, or see docs/configuration.md for where it belongs.";
    return { path: [...path, key], problem: `"${[...path, key].join(".")}" is not a setting`, hint };
  }
  if (keyword === "required")
    return {
      path,
      problem: `${name} lacks "${params.missingProperty}"`,
      hint: `Add "${params.missingProperty}" to it.`,
    };
  if (Array.isArray(params.allowedValues)) {
    return {
      path,
      problem: is,
      hint: `Use ${params.allowedValues.map((allowed) => JSON.stringify(allowed)).join(" or ")}.`,
    };
  }
  if (instancePath === "/engine" && keyword === "type") {
    return {
      path,
      problem: is,
      hint: 'Write {"kind": "claude"} or {"kind": "command", "command": ["my-agent"]}.',
    };
  }
  if (keyword === "type") return { path, problem: is, hint: `Write ${TYPE_EXAMPLES[String(params.type)]}.` };
  return { path, problem: `${is}, but ${message}`, hint: "Correct it, or remove it to use the default." };
}

export function keysIn(node: unknown): string[] {
  if (typeof node !== "object" || node === null) return [];
  const own = "properties" in node ? Object.keys(node.properties as object) : [];
  return [...own, ...Object.values(node).flatMap(keysIn)];
}

export function nearest(key: string, known: string[]): string | undefined {
  const plain = (word: string) => word.toLowerCase().replace(/[\s_-]/g, "");
  const [best] = known
    .map((word) => ({ word, edits: distance(plain(word), plain(key)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, plain(key).length / 3) ? best.word : undefined;
}
