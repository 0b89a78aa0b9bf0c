import type { Outcome } from "../../core/model/task.ts";
import { contractOf } from "../../core/routes/catalogue.ts";
import { readDiff } from "../../git/diff.ts";
import { fetchBase, findMergeBase } from "../../git/fetch.ts";
import { withThrowaway } from "../../git/open-worktree.ts";
import type { Attempt } from "./attempt.ts";
import { handoffOf } from "./handoff.ts";
import { renderReporterPrompt } from "./prompts/reporter.ts";

/** A reporter reads what the route has pushed so far, or else the base, in a worktree that is thrown away. */
export async function study(attempt: Attempt): Promise<Outcome> {
  const { bench, task, signal } = attempt;
  const { git } = bench;
  const { head } = task;
  const baseHead = await fetchBase(git, task.base, head ? [head] : [], signal);
  const mergeBase =
    head && contractOf(task).gets.includes("diff") && (await findMergeBase(git, baseHead, head));
  const files = head && mergeBase ? await readDiff(git, mergeBase, head) : undefined;

  return withThrowaway(git, head ?? baseHead, async (worktree) => {
    const end = await attempt.takeTurn(worktree, { prompt: renderReporterPrompt(task, files) });
    if (end.kind === "ended") return end.outcome;
    if (end.kind !== "reported") return attempt.fail("The agent's answer was not a report.");
    const { outcome, summary } = end.answer;
    if (outcome === "done") return { kind: "reported", handoff: handoffOf(task, end.answer) };
    return attempt.stop(outcome === "question" ? "question" : "agent-blocked", summary);
  });
}
