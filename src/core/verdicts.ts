import type { ReviewerRole } from "./model/basics.ts";
import type { Job, Verdict } from "./model/ledger.ts";
import { reviewersFor } from "./roles.ts";

export function lastVerdict(job: Job, role: ReviewerRole): Verdict | undefined {
  return job.verdicts.findLast((verdict) => verdict.role === role);
}

/** The verdicts that hold for the job's head, and the reviewers that have yet to give one. */
export function reviewOf(job: Job): { verdicts: Verdict[]; missing: ReviewerRole[]; passed: boolean } {
  const { change } = job;
  if (!change) return { verdicts: [], missing: [], passed: false };
  const roles = [...new Set([...reviewersFor(change.tier), ...(job.reviewers ?? [])])];
  const verdicts = roles
    .flatMap((role) => lastVerdict(job, role) ?? [])
    .filter(({ holdsFor }) => holdsFor === change.head);
  const missing = roles.filter((role) => !verdicts.some((verdict) => verdict.role === role));
  return {
    verdicts,
    missing,
    passed: missing.length === 0 && verdicts.every(({ verdict }) => verdict !== "changes"),
  };
}

export function voidVerdicts(job: Job): Job {
  return { ...job, verdicts: job.verdicts.map((verdict) => ({ ...verdict, holdsFor: undefined })) };
}

const REVIEW_NAMES: Record<ReviewerRole, string> = {
  "review-code": "Code review",
  "review-sec": "Security review",
  "review-docs": "Docs review",
};

export function reviewName(role: ReviewerRole): string {
  return REVIEW_NAMES[role] ?? `Review of ${role.slice("review-".length)}`;
}
