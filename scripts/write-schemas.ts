import { writeFileSync } from "node:fs";
import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  SchemaGenerator,
  StringType,
  ts,
} from "ts-json-schema-generator";
import { SCHEMAS, schemaPath } from "./schemas.ts";

const closed = { ...DEFAULT_CONFIG, path: "src/core/model/*.ts", topRef: false, skipTypeCheck: true };
const program = createProgram(closed);

for (const [name, type] of Object.entries(SCHEMAS)) {
  // An agent may say more than it was asked.
  const config = { ...closed, additionalProperties: name.endsWith("-answer") };
  // The reason codes are the keys of a table whose texts use template literals.
  const parser = createParser(program, config, (parsers) =>
    parsers.addNodeParser({ supportsNode: ts.isTemplateExpression, createType: () => new StringType() }),
  );
  const schema = new SchemaGenerator(program, parser, createFormatter(config), config).createSchema(type);
  writeFileSync(schemaPath(name), `${JSON.stringify(schema, null, 2)}\n`);
}
