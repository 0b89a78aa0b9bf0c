import type { Role } from "../core/model/basics.ts";
import type { Task } from "../core/model/task.ts";
import { isReviewer } from "../core/roles.ts";
import { renderSchemaError } from "../core/schema-error.ts";
import { isBuilderAnswer, isReviewerAnswer, type Validator } from "../core/validators.generated.js";
import type { TurnEnd } from "./engine.ts";

/** Whatever is not a valid answer for this role is a failure, never a pass. */
export function parseAnswer({ role }: Pick<Task, "role">, value: unknown): TurnEnd {
  const answer = withoutNulls(value);
  if (isReviewer(role)) {
    return isReviewerAnswer(answer) ? { kind: "reviewed", answer } : invalid(role, isReviewerAnswer);
  }
  return isBuilderAnswer(answer) ? { kind: "built", answer } : invalid(role, isBuilderAnswer);
}

/** Undefined unless the text is one JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function invalid(role: Role, validator: Validator<unknown>): TurnEnd {
  return {
    kind: "failed",
    detail: `The agent's answer is not valid for ${role}: ${renderSchemaError(validator)}.`,
  };
}

/** Many languages write an absent field as null. An answer has fields at two levels: its own, and its lists'. */
function withoutNulls(value: unknown): unknown {
  if (!isObject(value)) return value;
  const present = (object: object) => Object.entries(object).filter(([, field]) => field !== null);
  const clean = (item: unknown) => (isObject(item) ? Object.fromEntries(present(item)) : item);
  return Object.fromEntries(
    present(value).map(([key, field]) => [key, Array.isArray(field) ? field.map(clean) : field]),
  );
}
