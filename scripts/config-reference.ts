import { readFileSync } from "node:fs";
import { schemaPath } from "./schemas.ts";

/** As much of JSON Schema as the config's uses. */
interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  required?: string[];
  allOf?: { then: Schema }[];
  default?: unknown;
  description?: string;
  definitions?: Record<string, Schema>;
}

const code = (value: unknown) => `\`${JSON.stringify(value)}\``;

/** docs/config-keys.md */
export function renderConfigReference(): string {
  const root: Schema = JSON.parse(readFileSync(schemaPath("config"), "utf8"));
  const definitions = root.definitions ?? {};
  const parts = [
    "# Configuration keys",
    "`npm run reference` generates this page from [the schema](../schema/config.schema.json).\n[Configuration](configuration.md) says how the file is read.",
    tableOf(root, definitions),
    ...Object.entries(definitions).flatMap(([name, schema]) =>
      schema.properties && !schema.allOf
        ? [`## ${name}`, schema.description, tableOf(schema, definitions)]
        : [],
    ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function tableOf({ properties = {}, required = [] }: Schema, definitions: Record<string, Schema>): string {
  const rows = Object.entries(properties)
    .filter(([key]) => key !== "$schema")
    .map(([key, schema]) => {
      const unset = required.includes(key) ? "required" : "";
      const cells = [
        `\`${key}\``,
        typeOf(schema, definitions),
        schema.default === undefined ? unset : code(schema.default),
        schema.description ?? "",
      ];
      return `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`;
    });
  return ["| Key | Type | Default | Meaning |", "|---|---|---|---|", ...rows].join("\n");
}

function typeOf(schema: Schema, definitions: Record<string, Schema>): string {
  const inner = (part: Schema) => typeOf(part, definitions);
  if (schema.$ref) {
    const name = schema.$ref.replace("#/definitions/", "");
    const target = definitions[name] ?? {};
    return target.properties && !target.allOf ? `[${name}](#${name.toLowerCase()})` : inner(target);
  }
  if (schema.allOf) return schema.allOf.map(({ then }) => inner(then)).join(", ");
  if (schema.const) return code(schema.const);
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.items) return `list of ${inner(schema.items)}`;
  if (schema.additionalProperties) return `${inner(schema.additionalProperties)}, by name`;
  return [schema.type].flat().join(" or ");
}
