import type { Decision, PullItem } from "../item.ts";
import type { Label } from "../labels.ts";
import type { Role } from "../model/basics.ts";
import { findRole } from "../routes/catalogue.ts";
import { reviewOf } from "../verdicts.ts";

const RUNNING: Partial<Record<Role, Label[]>> = {
  "review-code": ["ai-reviewing-code"],
  "review-sec": ["ai-reviewing-sec"],
  "review-docs": ["ai-reviewing-code", "ai-reviewing-sec"],
};

/** Every reviewer answers before a fixer starts, so that one round deals with all their findings. */
export function review({ board, job }: PullItem): Decision | undefined {
  const running = job.claims.map(({ role }) => role);
  const unclaimed = reviewOf(job).missing.filter((role) => !running.includes(role));
  if (running.length + unclaimed.length === 0) return undefined;
  const unknown = unclaimed.find((role) => !findRole(board.snapshot.catalogue, role));
  if (unknown) return { reason: "role-unknown", detail: unknown };
  return {
    reason: running.length > 0 ? "reviewing" : "to-review",
    start: job.attempts < board.config.maxAttempts ? unclaimed.map((role) => ({ role })) : [],
    labels: ["ai-review", ...running.flatMap((role) => RUNNING[role] ?? [])],
  };
}
