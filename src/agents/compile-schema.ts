import type { Validator } from "../core/validators.generated.js";

/** Throws, saying what is wrong with the schema. Ajv is large, so only a role that has one pays for it. */
export async function compileSchema(schema: object): Promise<Validator<unknown>> {
  const { default: ajv } = await import("ajv");
  return new ajv.default({ strictTypes: false, strictTuples: false, validateFormats: false }).compile(schema);
}
