import schema from "../../../schema/role.schema.json" with { type: "json" };
import { compileSchema } from "../../agents/compile-schema.ts";
import { messageOf } from "../../core/errors.ts";
import { AREA } from "../../core/filing/labels.ts";
import type { RoleContract, RoleFile } from "../../core/model/route.ts";
import { isBuilder, kindOf } from "../../core/roles.ts";
import { LIMITS } from "../../core/text.ts";
import { isRole } from "../../core/validators.generated.js";
import { FRONT_MATTER } from "../config/front-matter.ts";
import type { Source } from "./files.ts";
import { type Flaw, flawsAmong, type Rule } from "./mistake.ts";
import { type Placed, parseSettings } from "./parse-settings.ts";
import { findUnseen } from "./unseen.ts";

const KINDS =
  "A name that starts with `report-` makes a reporter, `review-` a reviewer, and any other a builder.";

/** Markdown with YAML front matter: the contract, then the instructions. */
export async function parseRole({ name, file }: Source, text: string): Promise<RoleContract | Placed[]> {
  const [whole, opening = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (!whole)
    return [
      { line: 1, problem: "the settings are missing", hint: "Put them first, between two lines of ---." },
    ];
  const settings = parseSettings(opening.replace(/[^\n]/g, "") + yaml, { fits: isRole, schema });
  if ("problem" in settings) return [settings];

  const { description, returns, paths, areas } = settings.value;
  const builds = isBuilder(name);
  const {
    tools = builds ? ["read", "edit", "shell"] : ["read"],
    gets = builds ? ["handoffs"] : ["handoffs", "diff"],
  }: RoleFile = settings.value;
  const instructions = text.slice(whole.length).trim();
  const flaws = [...flawsIn(name, { ...settings.value, tools, gets }), ...(await flawsInSchema(returns))];
  const mistakes = flaws.map(settings.place);
  if (instructions === "" || instructions.length > LIMITS.postedBody) {
    const line = whole.trimEnd().split("\n").length;
    mistakes.push({
      line,
      problem: `the instructions have ${instructions.length} characters`,
      hint: `Write from 1 to ${LIMITS.postedBody} below the settings.`,
    });
  }
  if (mistakes.length > 0) return mistakes;
  const named = areas?.map((area) => area.toLowerCase().replace(AREA, "").trim());
  return { file, description, tools, gets, returns, paths, areas: named, instructions };
}

function flawsIn(role: string, settings: RoleFile): Flaw[] {
  const { name = role, tools = [], gets = [], returns, paths, areas } = settings;
  const kind = kindOf(role);
  const rules: Rule[] = [
    [name !== role, "name", `"name" is not the file's name`, `Write ${role}, or leave it out.`],
    [
      role === "check" || role === "install",
      "name",
      `"${role}" has another meaning in \`env\``,
      "Rename the file.",
    ],
    [kind === "builder" && !tools.includes("edit"), "tools", `${role} is a builder, and lacks "edit"`, KINDS],
    [kind !== "builder" && tools.includes("edit"), "tools", `${role} is a ${kind}, and cannot edit`, KINDS],
    [
      kind === "builder" && gets.includes("diff"),
      "gets",
      "a builder gets no diff",
      "Remove it: the files are in its workspace.",
    ],
    [kind === "reviewer" && !gets.includes("diff"), "gets", "a reviewer needs the diff", "Add diff."],
    [kind === "reviewer" && returns, "returns", "a reviewer returns a verdict, and no data", KINDS],
    [kind !== "reviewer" && (paths || areas), paths ? "paths" : "areas", `${role} is not a reviewer`, KINDS],
    [
      paths?.some((path) => /^!|\\|^\/*$/.test(path)),
      "paths",
      "a path is empty, negated or holds a backslash",
      "List what it covers, with forward slashes.",
    ],
  ];
  return [...flawsAmong(rules), ...findUnseen(["paths"], paths), ...findUnseen(["areas"], areas)];
}

/** It is set into the schema of the whole answer, where a reference would point at something else. */
async function flawsInSchema(returns: RoleFile["returns"]): Promise<Flaw[]> {
  if (!returns) return [];
  const flaw = (problem: string) => [
    {
      path: ["returns"],
      problem: `"returns" ${problem}`,
      hint: "Write a JSON Schema with `type: object`, without `$ref`, `$id` or `$async`.",
    },
  ];
  if (returns.type !== "object") return flaw("is not the schema of an object");
  if (/"\$(ref|id|async)":/.test(JSON.stringify(returns))) return flaw("does not stand alone");
  return compileSchema(returns).then(
    () => [],
    (error: unknown) => flaw(`is not valid: ${messageOf(error)}`),
  );
}
