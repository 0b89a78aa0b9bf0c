import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { LoopError } from "../../core/errors.ts";
import type { Config } from "../../core/model/config.ts";
import { isConfig } from "../../core/validators.generated.js";
import { type Explanation, explainSchemaError, explainSyntaxError } from "./explain.ts";
import { findSlip, findUnknownRole } from "./slips.ts";

export const CONFIG_FILE = ".repo-ai.json";

/** JSON as people write it: comments and trailing commas are fine. */
export function parseConfig(text: string, ownRoles: string[] = []): Config {
  const refuse = (offset: number, { problem, hint }: Explanation) => {
    const line = text.slice(0, offset).split(/\r\n?|\n/).length;
    return new LoopError("config-invalid", `${CONFIG_FILE}, line ${line}: ${problem}.`, {
      hint,
      usage: true,
    });
  };

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [syntax] = errors;
  if (syntax) {
    const found = text.slice(syntax.offset, syntax.offset + syntax.length);
    throw refuse(syntax.offset, explainSyntaxError(printParseErrorCode(syntax.error), found));
  }
  if (!tree)
    throw refuse(0, {
      problem: "the file is empty",
      hint: "Write {} in it, or delete it to use the defaults.",
    });

  const toValue = (node: Node): unknown => {
    if (node.type === "array") return node.children?.map(toValue);
    if (node.type !== "object") return node.value;
    const entries = new Map<string, unknown>();
    for (const { children: [key, value] = [], offset } of node.children ?? []) {
      if (entries.has(key?.value))
        throw refuse(offset, { problem: `"${key?.value}" is set twice`, hint: "Keep one of the two." });
      entries.set(key?.value, value && toValue(value));
    }
    return Object.fromEntries(entries);
  };

  const config = toValue(tree);
  const refuseValue = ({ path, ...explanation }: Explanation & { path: (string | number)[] }) => {
    const node = findNodeAtLocation(tree, path);
    return refuse((node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0, explanation);
  };
  if (!isConfig(config)) throw refuseValue(explainSchemaError(isConfig.errors ?? [], config));
  const slip = findSlip(config) ?? findUnknownRole(config, ownRoles);
  if (slip) throw refuseValue(slip);
  return config;
}
