/** Each file in `schema/`, and the type that it is written from. */
export const SCHEMAS = {
  "builder-answer": "BuilderAnswer",
  "reviewer-answer": "ReviewerAnswer",
  "reporter-answer": "ReporterAnswer",
  "step-answer": "StepAnswer",
  "story-answer": "StoryPlan",
  "findings-answer": "Findings",
  manifest: "ManifestFile",
  role: "RoleFile",
  route: "RouteFile",
  config: "ConfigFile",
  ledger: "Ledger",
  plan: "Plan",
  result: "Result",
  snapshot: "Snapshot",
  task: "Task",
} as const;

export function schemaPath(name: string): URL {
  return new URL(`../schema/${name}.schema.json`, import.meta.url);
}
