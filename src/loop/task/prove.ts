import { pathsOf } from "../../core/change/diff.ts";
import type { StepAnswer } from "../../core/model/answer.ts";
import type { Proof } from "../../core/model/route.ts";
import { listChangedFiles } from "../../git/diff.ts";
import type { Attempt } from "./attempt.ts";
import { renderFailure } from "./command-failure.ts";
import { type Examination, examine } from "./examine.ts";
import { LONGEST_COMMAND } from "./handoff.ts";
import { couldNotRun } from "./obstacle.ts";
import type { Prepared } from "./prepare.ts";
import { installAndCheck } from "./run-check.ts";
import { examinePart, examineWave } from "./wave.ts";

type Examined = Examination & { proof?: Proof };
type Sound = Extract<Examination, { state: "sound" }>;

/** Examines the work, and runs the test that its step calls for. The agent's word for it counts for nothing. */
export async function examineStep(
  attempt: Attempt,
  prepared: Prepared,
  answer: StepAnswer,
): Promise<Examined> {
  const { expect, scope, endsWave } = attempt.task.step ?? {};
  if (scope) return examinePart(attempt, prepared, scope);
  if (endsWave) return examineWave(attempt, prepared);
  // The project's checks are bound to fail with a failing test in the tree.
  const finding = await examine(attempt, prepared, { checks: expect !== "failing-test" });
  if (finding.state !== "sound" || !expect) return finding;
  return expect === "failing-test"
    ? seeFail(attempt, prepared, finding, answer)
    : seePass(attempt, prepared, finding);
}

export function renderUnreproduced(why: string): string {
  return `The bug could not be reproduced. ${why}\n\nWhat exactly are the steps, the input and the expected result? To go on without a test, add the label \`route:change\` before you answer.`;
}

async function seeFail(
  attempt: Attempt,
  prepared: Prepared,
  sound: Sound,
  answer: StepAnswer,
): Promise<Examined> {
  const { git, config } = attempt.bench;
  const unproven = (full: string, brief = full): Examined => ({
    state: "faulty",
    reason: "question",
    full,
    brief: renderUnreproduced(brief),
  });
  const command = answer.testCommand?.trim() || config.checkCommand;
  if (!command || command.length > LONGEST_COMMAND)
    return unproven(`No \`testCommand\` of at most ${LONGEST_COMMAND} characters says how to run the test.`);

  const failure = await installAndCheck(attempt, prepared.worktree, command);
  if (!failure) return unproven(`The loop ran \`${command}\`, and it passed, so it does not show the bug.`);
  const { full, brief, excerpt } = await renderFailure(attempt, failure);
  if (failure.purpose === "install" || couldNotRun(failure))
    return unproven(`The test did not get to run. ${full}`, `The test did not get to run. ${brief}`);
  const files = await listChangedFiles(git, prepared.start, sound.contents.tree);
  return {
    ...sound,
    proof: { command, passed: false, paths: files.map(({ path }) => path), output: excerpt },
  };
}

async function seePass(attempt: Attempt, prepared: Prepared, sound: Sound): Promise<Examined> {
  const { proof } = attempt.task.handoffs?.findLast((handed) => handed.proof?.passed === false) ?? {};
  // A person has skipped the step that writes it.
  if (!proof) return sound;

  const failure = await installAndCheck(attempt, prepared.worktree, proof.command);
  if (failure) {
    const { full, brief } = await renderFailure(attempt, failure);
    const lead = "The test that shows the bug still fails.";
    return { state: "faulty", reason: "check-failed", full: `${lead} ${full}`, brief: `${lead} ${brief}` };
  }
  return { ...sound, proof: { command: proof.command, passed: true, paths: proof.paths } };
}

/** What this work changes of the tests that the loop has seen fail. A fixer can weaken them as well as a step. */
export async function findRetouched(
  { bench, task }: Attempt,
  { start, conflicts }: Prepared,
  { contents }: Sound,
): Promise<string[] | undefined> {
  const proven = task.handoffs?.flatMap(({ proof }) => proof?.paths ?? []) ?? [];
  if (proven.length === 0 || task.step?.expect === "failing-test") return undefined;
  // What a merge takes from the base is not the agent's doing.
  const changed =
    conflicts?.map(({ path }) => path) ??
    (await listChangedFiles(bench.git, start, contents.tree)).flatMap(pathsOf);
  const retouched = [...new Set(proven)].filter((path) => changed.includes(path));
  return retouched.length > 0 ? retouched : undefined;
}
