import type { Millis } from "../../model/basics.ts";
import type { Claim, Job, TaskStopReason } from "../../model/ledger.ts";
import type { Outcome } from "../../model/task.ts";
import { noteOf, withRecord } from "../progress.ts";

/** Every other builder would meet these too. */
const SHARED = new Set<TaskStopReason>(["install-failed", "check-cannot-run", "push-refused"]);

/** One builder of a wave that finds nothing, or cannot finish, does not hold up the others' work. */
export function endPart(job: Job, claim: Claim, outcome: Outcome, at: Millis): Job | undefined {
  if (!claim.scope || !claim.step) return undefined;
  const next = { ...job, attempts: 0, lastFailure: undefined, postponed: undefined };
  if (outcome.kind === "reported")
    return withRecord(next, claim.step, { state: "done", at, handoff: outcome.handoff });
  if (outcome.kind !== "stopped" || SHARED.has(outcome.reason)) return undefined;
  if (outcome.reason === "task-budget" && claim.limit === "day") return undefined;
  const handoff = noteOf(`Not done (${outcome.reason}): ${outcome.detail}`);
  return withRecord(next, claim.step, { state: "skipped", at, handoff });
}
