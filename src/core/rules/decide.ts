import { contend } from "../attempts/contend.ts";
import { type Decision, type Item, lookAgain, type PullItem, stop } from "../item.ts";
import type { Reason } from "../reasons.ts";
import { isBuilder } from "../roles.ts";
import { followRoute } from "../routes/follow.ts";
import { doubtAboutText, explainTie } from "../trust.ts";
import { awaitChecks } from "./await-checks.ts";
import { awaitsApproval } from "./commands.ts";
import { resolveConflicts } from "./conflicts.ts";
import { keepDependabotFresh } from "./dependabot.ts";
import { fixFailures } from "./failed-checks.ts";
import { answerFindings, answerPeople } from "./fix.ts";
import { handOff } from "./hand-off.ts";
import { review } from "./review.ts";

type Rule<On> = (item: On) => Decision | undefined;

const JOB_RULES: Rule<Item>[] = [stayStopped, awaitBuilder, requireApprovedText, boundAttempts, contend];

/** Every route's pull request: the first rule with something to say decides which role comes next. */
const PULL_RULES: Rule<PullItem>[] = [
  keepDependabotFresh,
  resolveConflicts,
  answerPeople,
  review,
  answerFindings,
  fixFailures,
  awaitChecks,
];

const PUSHING = new Set<Reason>(["to-fix", "to-resolve", "updating-branch"]);

/** The next step of a job that is neither over nor on hold. */
export function decide(item: Item): Decision {
  const general = firstOf(JOB_RULES, item);
  if (general) return general;
  const onPull = asPullItem(item);
  return onPull
    ? spareDefaultBranch(onPull, firstOf(PULL_RULES, onPull) ?? handOff(onPull))
    : followRoute(item);
}

/** A writer can ask for a review of `main` into `release`. A fix to that would be an unreviewed push to `main`. */
function spareDefaultBranch({ board, pull }: PullItem, decision: Decision): Decision {
  const pushes = pull.branch === board.snapshot.repository.base.name && PUSHING.has(decision.reason);
  return pushes ? { reason: "default-branch", detail: decision.detail } : decision;
}

export function asPullItem(item: Item): PullItem | undefined {
  const { pull, job } = item;
  return pull && job.change && { ...item, pull, change: job.change };
}

function firstOf<On>(rules: Rule<On>[], item: On): Decision | undefined {
  for (const rule of rules) {
    const decision = rule(item);
    if (decision) return decision;
  }
  return undefined;
}

function stayStopped(item: Item): Decision | undefined {
  const { job, issue } = item;
  if (!job.stop) return undefined;
  // A writer who has asked to go on, or is about to approve something else, must first hear of an edit.
  const goingOn = issue?.labels.includes("ai-ready") || awaitsApproval(job);
  return (goingOn && requireApprovedText(item)) || { reason: job.stop.reason, detail: job.stop.detail };
}

function awaitBuilder({ job }: Item): Decision | undefined {
  if (job.contest?.begun) return undefined;
  const { role, step } = job.claims.find((claim) => isBuilder(claim.role) && !claim.scope) ?? {};
  if (step) return { reason: "step-running", detail: step };
  if (role === "fix") return { reason: "fixing", labels: ["ai-changes", "ai-fixing"] };
  if (role === "resolve-conflicts") return { reason: "resolving", labels: ["ai-conflicts", "ai-fixing"] };
  return role ? { reason: "implementing" } : undefined;
}

function requireApprovedText({ board, job, issue }: Item): Decision | undefined {
  if (!issue || issue.textHash === job.textHash) return undefined;
  const doubt = doubtAboutText(board, issue);
  return doubt === "unread"
    ? lookAgain(board, doubt)
    : doubt && { reason: "edited", detail: explainTie(board, issue) };
}

function boundAttempts(item: Item): Decision | undefined {
  const { board, job } = item;
  const spent = job.attempts >= board.config.maxAttempts && job.claims.length === 0;
  return spent ? stop(item, "attempts-spent", job.lastFailure ?? "") : undefined;
}
