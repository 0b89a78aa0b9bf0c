import { sameLogin } from "../board.ts";
import { isBehind, targetsDefault } from "../checks.ts";
import { type Decision, lookAgain, type PullItem, personFor, subjectOf } from "../item.ts";
import { isOwn } from "../marker.ts";
import type { Review } from "../model/board.ts";
import { oncePerStart, writeOnce } from "../receipt.ts";
import { guardsOf } from "../routes/labels.ts";
import { routeOf } from "../routes/progress.ts";
import { pauseOn } from "../steering/pause.ts";
import { LONGEST_LAG } from "../time.ts";
import { reviewName, reviewOf } from "../verdicts.ts";
import { isOrderedToLand, mayAutoMerge, readyToLand } from "./land.ts";
import { updateBranch } from "./update-branch.ts";

const NO_CI = 'No CI ran on this commit. If the repository has none, set `"ci": "none"`.';

/** A head that passed review and CI goes to a person, or into line to be merged. */
export function handOff(item: PullItem): Decision {
  const notes = [...notesOn(item), ...(lacksCi(item) ? [NO_CI] : [])];
  const decision = nextStep(item, notes.length === 0);
  return { ...decision, notes: [...notes, ...(decision.notes ?? [])] };
}

function nextStep(item: PullItem, clean: boolean): Decision {
  const { board, pull } = item;
  if (pull.draft) return { reason: "draft" };
  if (pull.inMergeQueue) return { reason: "in-merge-queue" };

  const opinions = opinionsOn(item);
  const approval = lacksApproval(item, opinions);
  if (pull.mergeState === "unknown") {
    // Every push to the base makes this unknown for a moment, which is no reason to take a hand-off back.
    const shown = approval ? "needs-approval" : "merge-ready";
    const ready = pull.labels.includes("merge-ready");
    const tentative = ready || pull.labels.includes("ai-blocked");
    return { ...lookAgain(board, ready ? shown : "mergeability-unknown"), tentative };
  }

  const eligible = !approval && (isOrderedToLand(item) || (clean && mayAutoMerge(board)));
  const exception = eligible ? whyNotAutomatic(item, opinions) : undefined;
  const automatic = eligible && !exception;

  if (pull.mergeState === "behind" && !automatic) return updateBranch(item);
  if (pull.mergeState === "blocked") {
    const obstacle = obstacleTo(item, approval);
    if (obstacle) return obstacle;
  }
  if (approval) return requestApproval(item);
  if (automatic) return readyToLand(item);
  return { reason: "merge-ready", detail: exception && `It is not merged automatically: ${exception}.` };
}

function whyNotAutomatic(item: PullItem, opinions: Review["state"][]): string | undefined {
  const { board, job, pull } = item;
  if (!isOrderedToLand(item) && pauseOn(board, job.number)) return "it is paused";
  // A route that this checkout lacks may be such a one.
  const route = routeOf(item);
  if (!isOrderedToLand(item) && (!route || route.merge)) return "its route leaves the merge to a person";
  if (!isOrderedToLand(item) && guardsOf(item).length > 0) return "its labels leave the merge to a person";
  if (opinions.includes("changes-requested")) return "a writer's request for changes still stands";
  if (!targetsDefault(item)) return "it is not aimed at the default branch";
  const needsUpdate = isBehind(item) && pull.mergeState !== "behind" && !usesQueue(item);
  return needsUpdate && opinions.includes("approved")
    ? "it is behind its base, and an update could dismiss its approval"
    : undefined;
}

function usesQueue({ board }: PullItem): boolean {
  return board.snapshot.repository.rules.mergeQueue;
}

export function lacksCi({ board, pull }: PullItem): boolean {
  return pull.checks.length === 0 && board.config.ci !== "none";
}

export function notesOn(item: PullItem): string[] {
  const { job, pull, change } = item;
  const noted = reviewOf(job).verdicts.filter(({ verdict }) => verdict === "pass-notes");
  const list = (lead: string, names: string[]) => (names.length > 0 ? [`${lead}: ${names.join(", ")}`] : []);
  return [
    ...noted.map(({ role, summary }) => `${reviewName(role)}: ${summary}`),
    ...list("It deletes or skips tests", change.weakenedTests),
    ...list("The fix changed files of the test that proves it", job.route?.retouched ?? []),
    ...list("It changes files that only a person may merge", change.protectedFiles),
    ...(pull.checks.length === 0 && job.checkExcused
      ? ["Nothing has tested this commit: a check fails on it as on its base, and no CI ran."]
      : []),
  ];
}

/** Each writer's standing opinion: their latest review that was more than a comment. */
function opinionsOn({ board, pull }: PullItem): Review["state"][] {
  const decisive = pull.reviews.filter(
    ({ author, state }) => state !== "commented" && board.isWriter(author),
  );
  return [...new Map(decisive.map(({ author, state }) => [author, state])).values()];
}

function lacksApproval(item: PullItem, opinions: Review["state"][]): boolean {
  const { board, pull } = item;
  if (pull.reviewDecision !== null) return pull.reviewDecision !== "approved";
  // Under rulesets GitHub can leave its review decision empty.
  const required = targetsDefault(item) ? board.snapshot.repository.rules.requiredApprovals : 0;
  return opinions.filter((state) => state === "approved").length < required;
}

/** What else than an approval makes GitHub call the pull request blocked. */
function obstacleTo(item: PullItem, lacksApproval: boolean): Decision | undefined {
  const { board, job, pull } = item;
  const open = board.snapshot.repository.rules.requiresResolvedThreads
    ? pull.threads.filter(({ resolved }) => !resolved)
    : [];
  const settledAt = Math.max(job.headSince ?? 0, ...pull.checks.map(({ at }) => at)) + LONGEST_LAG;
  if (open.some(({ comments }) => !comments.every((comment) => isOwn(board, comment))))
    return { reason: "threads-open" };
  if (open.length === 0 && (lacksApproval || usesQueue(item))) return undefined;
  // The state trails the checks, and the loop may be about to resolve its own threads.
  if (!board.reached(settledAt)) return lookAgain(board, "mergeability-unknown");
  return { reason: open.length > 0 ? "threads-open" : "rules-block" };
}

function requestApproval(item: PullItem): Decision {
  const { board, job, pull, change } = item;
  const login = personFor(item);
  // Nobody can review their own pull request.
  if (!login || sameLogin(login, pull.author)) return { reason: "needs-approval" };
  const once = oncePerStart(job, `request-review:${change.fingerprint}`);
  return {
    reason: "needs-approval",
    writes: writeOnce(board, once, { kind: "request-review", on: subjectOf(pull), login }),
  };
}
