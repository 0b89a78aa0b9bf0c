import { readFileSync } from "node:fs";
import type { Task } from "../core/model/task.ts";
import { isReviewer } from "../core/roles.ts";
import { packagePath } from "./package-root.ts";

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

export function readRole({ role }: Task): RoleTerms {
  const read = (...path: string[]) => readFileSync(packagePath(...path), "utf8");
  const builds = !isReviewer(role);
  return {
    instructions: read("skills", role, "SKILL.md")
      .replace(/^---\r?\n.*?\n---\r?\n/s, "")
      .trim(),
    skill: `repo-ai:${role}`,
    may: { edit: builds, shell: builds },
    schema: JSON.parse(read("schema", `${builds ? "builder" : "reviewer"}-answer.schema.json`)),
  };
}
