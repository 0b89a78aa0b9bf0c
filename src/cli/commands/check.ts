import { basename, dirname, resolve } from "node:path";
import { type PlannedStep, stepsOf } from "../../core/check-plan.ts";
import { checkFolder, isFine, planFolder, type StepResult } from "../../loop/check/check-folder.ts";
import { parseConfig } from "../../loop/config/parse-config.ts";
import { readSettingsFile } from "../../loop/config/read-config.ts";
import { openProject } from "../../loop/project.ts";
import type { Handler } from "../command.ts";
import { textOption, usageError } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { printLine } from "../print.ts";

const SKIPS = {
  "not-named": "not asked for",
  "other-profile": "in another profile",
  "paths-untouched": "no changed file matches its paths",
};

export const checkCommand: Handler = async (invocation) => {
  const { options, lists } = invocation;
  const planFile = textOption(invocation, "plan");
  const steps = stepsOf(planFile ? readPlan(resolve(planFile)) : (await openProject()).config);
  if (steps.length === 0)
    throw usageError(
      "There is no check plan.",
      'Run `repo-ai fix commands`, or set "checks" in .repo-ai.json.',
    );
  const plan = await planFolder({ cwd: process.cwd(), env: process.env }, steps, {
    names: lists.step,
    profile: textOption(invocation, "profile"),
    since: textOption(invocation, "changed"),
  });
  if (options.printPlan)
    return {
      json: { steps: plan.steps },
      text: plan.steps.map((step) => renderStep(step, step.skip ? "skip" : "run")).join("\n"),
    };

  const results = await checkFolder(plan, {
    fix: options.fix === true,
    fresh: options.fresh === true,
    signal: interruptSignal(),
    onActivity: (line) => printLine(process.stderr, `> ${line}`),
  });
  const failed = results.find((result) => !isFine(result));
  const again = failed && ["check", ...(planFile ? ["--plan", planFile] : []), "--step", failed.name];
  const lines = results.map((result) => renderStep(result, result.state));
  if (again) {
    // An agent comes through its launcher, and may have no `repo-ai` on its PATH.
    const advice = planFile ? `, add: --step ${failed.name}` : `: repo-ai ${again.join(" ")}`;
    lines.push(
      "",
      `To run only that step${advice}`,
      ...(failed.fix ? ["Add --fix to run its fixer first."] : []),
    );
  }
  return {
    json: { passed: !failed, steps: results, nextCommandArgs: again },
    text: lines.join("\n"),
    exitCode: failed && 1,
  };
};

function readPlan(file: string) {
  return parseConfig(readSettingsFile(dirname(file), basename(file), 'Name a JSON file that sets "checks".'));
}

function renderStep({ name, run, skip }: PlannedStep, state: StepResult["state"] | "run" | "skip"): string {
  return `${state.padEnd(9)} ${name}: ${skip ? SKIPS[skip] : run}`;
}
