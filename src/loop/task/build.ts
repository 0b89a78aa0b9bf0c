import { existsSync } from "node:fs";
import { stepsOf } from "../../core/check-plan.ts";
import { messageOf } from "../../core/errors.ts";
import type { BuilderAnswer } from "../../core/model/answer.ts";
import type { TaskStopReason } from "../../core/model/ledger.ts";
import type { Outcome } from "../../core/model/task.ts";
import { verifyIdentity } from "../../git/commit.ts";
import { fetchBase } from "../../git/fetch.ts";
import { hashText } from "../../git/hash-text.ts";
import { hasCommit, isAncestor } from "../../git/objects.ts";
import { openWorktree } from "../../git/open-worktree.ts";
import { saveWork } from "../../git/saves.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Attempt } from "./attempt.ts";
import { commitWork } from "./commit-work.ts";
import { handoffOf } from "./handoff.ts";
import { type Prepared, prepare, recordProgress } from "./prepare.ts";
import { renderBuilderPrompt, renderResumption, renderSendBack } from "./prompts/builder.ts";
import { examineStep, findRetouched, renderUnreproduced } from "./prove.ts";
import { readBriefing } from "./read-briefing.ts";

const STOP_REASONS = {
  question: "question",
  blocked: "agent-blocked",
  "no-change": "no-change",
} satisfies Record<Exclude<BuilderAnswer["outcome"], "done">, TaskStopReason>;

export async function build(attempt: Attempt): Promise<Outcome> {
  const { bench, task, signal } = attempt;
  const { role } = task;
  const { git } = bench;
  if (task.approvedWork && (await hasCommit(git, task.approvedWork.commit))) {
    const current = !task.head || (await isAncestor(git, task.head, task.approvedWork.commit));
    if (current) return { kind: "built", work: task.approvedWork };
  }
  const [baseHead] = await Promise.all([
    fetchBase(git, task.base, task.head ? [task.head] : [], signal),
    verifyIdentity(git),
  ]);
  if (role === "resolve-conflicts" && (await isAncestor(git, baseHead, task.head ?? baseHead))) {
    return {
      kind: "postponed",
      detail: `The branch already has all of ${task.base}; GitHub has yet to notice.`,
    };
  }

  const worktree = await openWorktree(git, task.workspace, baseHead);
  try {
    const prepared = await prepare(attempt, { role, worktree, baseHead });
    return "kind" in prepared ? prepared : await work(attempt, prepared);
  } finally {
    await keep(attempt, worktree);
  }
}

/** Also after a commit, which may yet be withheld or lose its claim. Should this fail, the files are still there. */
async function keep(attempt: Attempt, worktree: Worktree): Promise<void> {
  if (!existsSync(worktree.adminDir)) return;
  await saveWork(attempt.bench.git, worktree).catch((error: unknown) =>
    attempt.onActivity(`could not save the work under a ref: ${messageOf(error)}`),
  );
}

/** The agent works, the loop examines, and a fault goes back to the same agent a bounded number of times. */
async function work(attempt: Attempt, prepared: Prepared): Promise<Outcome> {
  const { worktree, earlier, conflicts } = prepared;
  const briefing = await readBriefing(attempt, prepared);
  const prompt = renderBuilderPrompt(attempt.task, briefing);
  const promptHash = hashText(prompt);
  let followUp = earlier && renderResumption(earlier.promptHash === promptHash ? undefined : prompt);
  const { step } = attempt.task;
  const isPart = step?.scope !== undefined;
  let answer: BuilderAnswer = { outcome: "done", summary: describeOwnWork(attempt) };
  const beginsUnaided = (conflicts?.length === 0 || step?.endsWave) && !earlier;

  for (let sendBacks = 0; ; sendBacks++) {
    if (sendBacks > 0 || !beginsUnaided) {
      await recordProgress(worktree, { promptHash });
      const end = await attempt.takeTurn(worktree, { prompt, followUp });
      if (end.kind === "ended") return end.outcome;
      if (end.kind !== "built") return attempt.fail("The agent's answer was not a builder's.");
      const { outcome, summary } = end.answer;
      if (outcome === "no-change" && isPart) return reportNothing(attempt, end.answer);
      // Only the checks can say that a wave needs no change.
      const goesOn = outcome === "done" || (outcome === "no-change" && step?.endsWave);
      if (!goesOn) return stop(attempt, STOP_REASONS[outcome], summary);
      answer = sendBacks > 0 && !beginsUnaided ? { ...answer, ...end.answer } : end.answer;
    }

    const finding = await examineStep(attempt, prepared, answer);
    switch (finding.state) {
      case "sound": {
        const work = await commitWork(attempt, { ...finding, prepared, answer, briefing });
        const handoff = attempt.task.step && handoffOf(attempt.task, answer, finding.proof);
        const retouched = await findRetouched(attempt, prepared, finding);
        return { kind: "built", work: { ...work, handoff, retouched } };
      }
      case "unchanged":
        if (isPart) return reportNothing(attempt, answer);
        return stop(
          attempt,
          "no-change",
          `The agent said that it was done, but changed nothing:\n\n${answer.summary}`,
        );
      case "merge-abandoned":
        return attempt.fail(`The agent abandoned the merge of ${attempt.task.base}.`);
      case "faulty":
        if (finding.final || sendBacks >= attempt.bench.config.maxCheckRetries)
          return attempt.stop(finding.reason, finding.brief);
        attempt.onActivity("sending the work back to the agent");
        followUp = renderSendBack(finding.full);
    }
  }
}

/** For work that is finished without an agent. */
function describeOwnWork({ bench, task }: Attempt): string {
  if (!task.step?.endsWave) return `Merged ${task.base} without conflicts.`;
  const checked = stepsOf(bench.config).length > 0;
  return checked
    ? "The loop ran the checks on this wave's combined work."
    : "No checks are configured to run on this wave's combined work.";
}

/** A builder that finds nothing to change in its component may still have something to hand on. */
function reportNothing({ task }: Attempt, answer: BuilderAnswer): Outcome {
  return { kind: "reported", handoff: handoffOf(task, answer) };
}

/** To find no failing test to write is to be unable to reproduce the bug, which only a person can clear up. */
function stop(attempt: Attempt, reason: TaskStopReason, detail: string): Outcome {
  const unreproduced = reason === "no-change" && attempt.task.step?.expect === "failing-test";
  return unreproduced ? attempt.stop("question", renderUnreproduced(detail)) : attempt.stop(reason, detail);
}
