import type { Change, ReviewerRole, Role } from "./model/basics.ts";

export type RoleKind = "builder" | "reviewer" | "reporter";

/** The name says it, so that a sandbox, a ticket or an old history needs no definition to know. */
export function kindOf(role: Role): RoleKind {
  if (role.startsWith("review-")) return "reviewer";
  return role.startsWith("report-") ? "reporter" : "builder";
}

/** Only a builder edits files and has a workspace. The others read a throwaway worktree. */
export function isBuilder(role: Role): boolean {
  return kindOf(role) === "builder";
}

export function isReviewer(role: Role): boolean {
  return kindOf(role) === "reviewer";
}

/** The loop starts these builders itself, on a pull request. */
export function worksOnPulls(role: Role): boolean {
  return role === "fix" || role === "resolve-conflicts";
}

export function reviewersFor(tier: Change["tier"]): ReviewerRole[] {
  return tier === "both" ? ["review-docs"] : ["review-code", "review-sec"];
}
