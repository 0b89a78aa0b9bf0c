import type { Change, ReviewerRole, Role } from "./model/basics.ts";

export function isReviewer(role: Role): role is ReviewerRole {
  return role.startsWith("review-");
}

export function reviewersFor(tier: Change["tier"]): ReviewerRole[] {
  return tier === "both" ? ["review-docs"] : ["review-code", "review-sec"];
}
