import { isCollection, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { SchemaError, Validator } from "../../core/validators.generated.js";
import { type Explanation, keysIn, nearest, reveal } from "../config/explain.ts";
import type { Flaw } from "./mistake.ts";

export type Placed = Explanation & { line: number };

export const NAME_HINT = "Use up to 40 lower-case letters, digits and hyphens, starting with a letter.";
const SYNTAX_HINT =
  "Indent with plain spaces, write one `key: value` a line, and quote a value that starts with * or holds a colon.";
const TYPE_HINTS: Record<string, string> = {
  array: "a list, like [a, b]",
  object: "`key: value` lines",
  string: "text, in quotes if it looks like a number",
};

/** YAML that fits a schema, with a way to put a line to what is found wrong with it later. */
export function parseSettings<Value>(
  yaml: string,
  { fits, schema }: { fits: Validator<Value>; schema: object },
): { value: Value; place(flaw: Flaw): Placed } | Placed {
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset = 0) => Math.max(1, lineCounter.linePos(offset).line);
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) return { line: lineAt(syntax.pos[0]), problem: syntax.message, hint: SYNTAX_HINT };

  let slip: Placed | undefined;
  visit(document, {
    Scalar(_, { type, comment, range }) {
      if (type === "PLAIN" && /^\d/.test(comment ?? ""))
        slip ??= {
          line: lineAt(range?.[0]),
          problem: "the text is cut short by a #, which starts a comment",
          hint: "Put it in quotes.",
        };
    },
    Alias(_, { range }) {
      slip ??= {
        line: lineAt(range?.[0]),
        problem: "a value that starts with * is an alias",
        hint: "Put it in quotes, or write the value out.",
      };
    },
  });
  if (slip) return slip;

  const place = ({ path, ...explanation }: Flaw): Placed => {
    const parent = document.getIn(path.slice(0, -1), true);
    const items: unknown[] = isCollection(parent) ? parent.items : [];
    const last = path.at(-1);
    const pair = items.filter(isPair).find(({ key }) => isScalar(key) && String(key.value) === last);
    const node = pair?.key ?? (typeof last === "number" ? items[last] : parent);
    return { line: lineAt(isNode(node) ? node.range?.[0] : 0), ...explanation };
  };
  const value: unknown = document.toJS() ?? {};
  return fits(value) ? { value, place } : place(explain(fits.errors?.[0], schema));
}

function explain(error: SchemaError | undefined, schema: object): Flaw {
  const { instancePath = "", keyword, params = {}, message } = error ?? {};
  const path = instancePath
    .split("/")
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const key = path.findLast((step) => typeof step === "string");
  const name = key === undefined ? "the file" : `${key === path.at(-1) ? "" : "an entry of "}"${key}"`;
  const flaw = (problem: string, hint: string) => ({ path, problem: `${name} ${problem}`, hint });
  switch (keyword) {
    case "additionalProperties": {
      const given = String(params.additionalProperty);
      const meant = nearest(given, keysIn(schema));
      const hint =
        meant && meant !== given ? `Did you mean "${meant}"?` : "See docs/routes.md for what belongs here.";
      return { path: [...path, given], problem: `"${reveal(given)}" is not a setting`, hint };
    }
    case "required":
      return flaw(`lacks "${params.missingProperty}"`, `Add "${params.missingProperty}" to it.`);
    case "enum":
    case "const":
      return flaw(
        "has an unknown value",
        `Use ${[params.allowedValues ?? params.allowedValue].flat().join(" or ")}.`,
      );
    case "pattern":
      return flaw("is not a valid name", NAME_HINT);
    case "type":
      return flaw("has the wrong form", `Write ${TYPE_HINTS[String(params.type)] ?? `a ${params.type}`}.`);
    default:
      return flaw(message ?? "is not valid", "See docs/routes.md for the limits.");
  }
}
