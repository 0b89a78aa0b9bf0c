import { type Decision, type PullItem, stop } from "../item.ts";
import { renderCauses, renderRemains, sendBackOf, usesRound } from "../send-back.ts";

/** What people ask for comes before reviewing a head that is going to change. */
export function answerPeople(item: PullItem): Decision | undefined {
  const { feedback, messages, issueEdited } = sendBackOf(item);
  return item.job.claims.length === 0 && (feedback.length + messages.length > 0 || issueEdited)
    ? fix(item)
    : undefined;
}

export function answerFindings(item: PullItem): Decision | undefined {
  return sendBackOf(item).findings.length > 0 ? fix(item) : undefined;
}

export function fix(item: PullItem): Decision {
  const { board, job } = item;
  const sendBack = sendBackOf(item);
  if (job.origin === "dependabot") return stop(item, "dependabot-findings", renderRemains(sendBack));
  if (usesRound(sendBack) && job.rounds >= board.config.maxFixRounds) {
    return stop(item, "rounds-spent", renderRemains(sendBack));
  }
  return {
    reason: "to-fix",
    detail: renderCauses(sendBack),
    start: [{ role: "fix" }],
    labels: ["ai-changes"],
  };
}
