import { join } from "node:path";
import { pathsOf } from "../../core/change/diff.ts";
import { type PlannedStep, planChecks, stepsOf } from "../../core/check-plan.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { CheckStep } from "../../core/model/checks.ts";
import type { CheckRecord } from "../../core/model/evidence.ts";
import { shellWord } from "../../core/shell-word.ts";
import { listChangedFiles } from "../../git/diff.ts";
import { parseState, readText, writeAtomically } from "../../git/files.ts";
import { hashText } from "../../git/hash-text.ts";
import { withThrowaway } from "../../git/open-worktree.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Attempt } from "../task/attempt.ts";
import { installDependencies } from "../task/dependencies/install.ts";
import type { Prepared } from "../task/prepare.ts";
import { findOwnBase, runStep, whileChecking } from "../task/run-check.ts";
import { launcherOf } from "./brief-builder.ts";
import { type Caveat, type Fault, judgeFailure } from "./judge-failure.ts";
import { touchedBy } from "./touches.ts";

/** A plan in which no step failed through the work's fault. */
export interface Checked {
  /** Of the files, the base and the steps. */
  key: string;
  records: CheckRecord[];
  caveats: Caveat[];
}

/** Runs the steps that the work's whole change selects, up to the first that fails through its fault. */
export async function checkWork(
  attempt: Attempt,
  prepared: Prepared,
  { tree, fixed }: { tree: Sha; fixed: Set<string> },
): Promise<Checked | Fault> {
  const { bench } = attempt;
  const { worktree } = prepared;
  const base = await findOwnBase(attempt, prepared);
  const changed = await listChangedFiles(bench.git, base, tree, ["--no-renames"]);
  const plan = planChecks(stepsOf(bench.config), { touches: touchedBy(changed.flatMap(pathsOf)) });
  const steps = plan.filter(({ skip }) => !skip);
  const key = hashText(JSON.stringify([tree, base, plan, bench.config.installCommand]));

  const earlier = parseState<Checked>(await readText(memoryOf(worktree)));
  if (earlier?.key === key) {
    attempt.onActivity("the checks have passed on these very files");
    return earlier;
  }
  const excused = steps.length > 0 ? await runSteps(attempt, worktree, base, steps) : new Map();
  if (!(excused instanceof Map)) return excused;
  const recordOf = ({ name, skip }: PlannedStep): CheckRecord => ({
    name,
    state: skip ? "skipped" : excused.has(name) ? "excused" : "passed",
    ...(fixed.has(name) && { fixed: true }),
  });
  const records = plan.filter(({ skip }) => skip !== "other-profile").map(recordOf);
  return { key, records, caveats: [...excused.values()] };
}

/** A plan is reused whole or not at all, since a step may need the files that an earlier one made. */
export async function rememberChecked(worktree: Worktree, checked: Checked): Promise<void> {
  if (checked.caveats.length === 0) await writeAtomically(memoryOf(worktree), JSON.stringify(checked));
}

/** In the git data, where no agent can write. */
function memoryOf({ adminDir }: Worktree): string {
  return join(adminDir, "repo-ai-checked.json");
}

/** Returns the caveats by step. */
async function runSteps(
  attempt: Attempt,
  worktree: Worktree,
  base: Sha,
  steps: CheckStep[],
): Promise<Map<string, Caveat> | Fault> {
  const uninstalled = await installDependencies(attempt.bench, worktree, attempt);
  const verdict =
    uninstalled && (await judgeFailure(attempt, uninstalled, await tryOnBase(attempt, base, [])));
  if (verdict && "state" in verdict) return verdict;

  return whileChecking(attempt, worktree, async () => {
    const caveats = new Map<string, Caveat>();
    for (const [index, step] of steps.entries()) {
      const failure = await runStep(attempt, worktree, step);
      if (!failure) continue;
      const onBase = await tryOnBase(attempt, base, steps.slice(0, index + 1));
      const verdict = await judgeFailure(attempt, failure, onBase);
      if ("state" in verdict) return attempt.bench.config.checks ? blame(verdict, step, worktree) : verdict;
      caveats.set(step.name, verdict);
    }
    return caveats;
  });
}

function blame(fault: Fault, step: CheckStep, worktree: Worktree): Fault {
  const alone = (command: string) => `\n\nTo run only this step: \`${command} --step ${step.name}\``;
  return {
    ...fault,
    step,
    full: fault.full + alone(shellWord(launcherOf(worktree))),
    brief: fault.brief + alone("repo-ai check"),
  };
}

/** How the last of the steps fares on the base, in a worktree of its own. The others may make what it needs. */
async function tryOnBase(attempt: Attempt, base: Sha, steps: CheckStep[]) {
  const key = [base, ...steps.map(({ name }) => name)].join(" ");
  if (!attempt.baseChecks.has(key)) {
    attempt.onActivity(`trying the check on ${attempt.task.base}`);
    const failure = await withThrowaway(attempt.bench.git, base, async (worktree) => {
      let last = await installDependencies(attempt.bench, worktree, attempt);
      if (!last) for (const step of steps) last = await runStep(attempt, worktree, step);
      return last;
    });
    attempt.baseChecks.set(key, failure);
  }
  return attempt.baseChecks.get(key);
}
