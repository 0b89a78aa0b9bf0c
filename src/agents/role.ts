import { readFileSync } from "node:fs";
import type { Task } from "../core/model/task.ts";
import { kindOf } from "../core/roles.ts";
import { contractOf } from "../core/routes/catalogue.ts";
import { packagePath } from "./package-root.ts";
import { frameInstructions } from "./role-frame.ts";

/** A task's role, as every engine needs to know it. */
export interface RoleTerms {
  instructions: string;
  /** The plugin's skill that holds the same instructions. Only a role that is used as shipped has one. */
  skill?: string;
  /** What it may do besides reading. */
  may: { edit: boolean; shell: boolean };
  /** The JSON Schema of its answer. */
  schema: Record<string, unknown>;
}

/** As much of a task as decides what its agent is told, may do and must answer. */
export type RoleOfTask = Pick<Task, "role" | "contract" | "step">;

const read = (...path: string[]) => readFileSync(packagePath(...path), "utf8");

export function readRole(task: RoleOfTask): RoleTerms {
  const { role } = task;
  const { instructions, tools, returns } = contractOf(task);
  const schema = JSON.parse(read("schema", `${answerOf(task)}-answer.schema.json`));
  // An open object is of no use to a role that has no schema for it, and strict engines refuse one.
  if (returns) schema.properties.data = { description: "Required with the outcome `done`.", ...returns };
  else delete schema.properties.data;
  const terms = { may: { edit: tools.includes("edit"), shell: tools.includes("shell") }, schema };
  if (instructions !== undefined)
    return { ...terms, instructions: frameInstructions(role, instructions, schema) };
  const skill = read("skills", role, "SKILL.md").replace(/^---\r?\n.*?\n---\r?\n/s, "");
  return { ...terms, instructions: skill.trim(), skill: `repo-ai:${role}` };
}

export function answerOf({ role, step, contract }: RoleOfTask): "builder" | "step" | "reviewer" | "reporter" {
  const kind = kindOf(role);
  return kind === "builder" && (step || contract?.returns) ? "step" : kind;
}
