import type { Name } from "./route.ts";

/** One sub-issue of a story. */
export interface PlannedIssue {
  id: Name;
  title: string;
  body: string;
  /** The ids of those that must be merged first. */
  dependsOn?: Name[];
  /** @maxItems 20 */
  paths?: string[];
}

/** The `data` that the action `story` acts on. */
export interface StoryPlan {
  /** @minItems 2 @maxItems 12 */
  issues: PlannedIssue[];
}

export interface AuditFinding {
  title: string;
  severity: "critical" | "high" | "medium" | "low";
  path: string;
  /** @asType integer */
  line?: number;
  /** What goes wrong, how it is known, and what would mend it. */
  detail: string;
  /** An attacker could use it, so a public repository is told only its file. */
  exploitable?: boolean;
}

/** The `data` that the action `suggest` acts on. */
export interface Findings {
  findings: AuditFinding[];
}
