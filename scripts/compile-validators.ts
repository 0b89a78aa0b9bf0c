import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { SCHEMAS, schemaPath } from "./schemas.ts";
import { writeIfChanged } from "./write-if-changed.ts";

/** Most of the validators' code, which only `--snapshot` and `--plan` need to load. */
const REPLAY = ["snapshot", "plan"];

/** Ajv runs here, at build time, so that no command pays for compiling a schema. */
export function compileValidators(): void {
  const schemas = Object.entries(SCHEMAS);
  compile(
    "validators",
    schemas.filter(([name]) => !REPLAY.includes(name)),
  );
  compile(
    "replay-validators",
    schemas.filter(([name]) => REPLAY.includes(name)),
  );
}

function compile(module: string, schemas: [name: string, type: string][]): void {
  const ajv = new Ajv({ code: { source: true, esm: true }, useDefaults: true, strictTypes: false });
  const exports: Record<string, string> = {};
  for (const [name, type] of schemas) {
    ajv.addSchema(JSON.parse(readFileSync(schemaPath(name), "utf8")), name);
    exports[`is${type.replace(/File$/, "")}`] = name;
  }
  const target = fileURLToPath(new URL(`../src/core/${module}.generated.js`, import.meta.url));
  writeIfChanged(target, standalone.default(ajv, exports));
}
