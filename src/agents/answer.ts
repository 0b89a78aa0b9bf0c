import type { Role } from "../core/model/basics.ts";
import { renderSchemaError } from "../core/schema-error.ts";
import {
  isBuilderAnswer,
  isReporterAnswer,
  isReviewerAnswer,
  isStepAnswer,
  type Validator,
} from "../core/validators.generated.js";
import type { TurnEnd } from "./engine.ts";
import { answerOf, type RoleOfTask } from "./role.ts";

const DEEPEST = 32;

/** Whatever is not a valid answer for this role is a failure, never a pass. */
export function parseAnswer(task: RoleOfTask, value: unknown): TurnEnd {
  const { role } = task;
  const answer = withoutNulls(value);
  switch (answerOf(task)) {
    case "reviewer":
      return isReviewerAnswer(answer) ? { kind: "reviewed", answer } : invalid(role, isReviewerAnswer);
    case "reporter":
      return isReporterAnswer(answer) ? { kind: "reported", answer } : invalid(role, isReporterAnswer);
    case "step":
      return isStepAnswer(answer) ? { kind: "built", answer } : invalid(role, isStepAnswer);
    case "builder":
      return isBuilderAnswer(answer) ? { kind: "built", answer } : invalid(role, isBuilderAnswer);
  }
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

/** Many languages, and engines with strict schemas, write an absent field as null. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > DEEPEST) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([key, field]) => [key, withoutNulls(field, depth + 1)]));
}
