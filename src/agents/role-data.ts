import { contractOf } from "../core/routes/catalogue.ts";
import { renderSchemaError } from "../core/schema-error.ts";
import { compileSchema } from "./compile-schema.ts";
import type { TurnEnd } from "./engine.ts";
import type { RoleOfTask } from "./role.ts";

/** A finished step's `data` must fit its role's schema. A role without one hands on none. */
export async function checkData(task: RoleOfTask, end: TurnEnd): Promise<TurnEnd> {
  const { returns } = contractOf(task);
  if (!returns || (end.kind !== "built" && end.kind !== "reported")) return end;
  const { outcome } = end.answer;
  // A builder that finds nothing to change in its component may still hand some on.
  if (outcome !== "done" && !(outcome === "no-change" && task.step?.scope && "data" in end.answer))
    return end;
  const fits = await compileSchema(returns);
  if (fits("data" in end.answer ? end.answer.data : undefined)) return end;
  return {
    kind: "failed",
    detail: `The agent's \`data\` is not valid for ${task.role}: ${renderSchemaError(fits)}.`,
  };
}
