import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { type PlannedStep, planChecks, type Selection } from "../../core/check-plan.ts";
import type { CheckStep } from "../../core/model/checks.ts";
import { parseState, readText, writeAtomically } from "../../git/files.ts";
import { hashText } from "../../git/hash-text.ts";
import { findTopLevel, surveyFolder } from "../../git/survey.ts";
import type { Place } from "../project.ts";
import type { Controls } from "../task/bench.ts";
import { runHere } from "./run-here.ts";
import { touchedBy } from "./touches.ts";

export interface StepResult extends PlannedStep {
  /** `not-run`: an earlier step failed, or it was interrupted. */
  state: "passed" | "reused" | "failed" | "timed-out" | "skipped" | "not-run";
  exitCode?: number;
}

export interface FolderPlan {
  place: Place;
  steps: PlannedStep[];
  fingerprint?: string;
}

/** The commands that have passed on these files. The loop never reads it, so an agent can mislead only itself. */
interface Passes {
  fingerprint: string;
  commands: string[];
}

export async function planFolder(
  { cwd: typedIn, env }: Place,
  steps: CheckStep[],
  { since, ...selection }: Omit<Selection, "touches"> & { since?: string },
): Promise<FolderPlan> {
  const cwd = await findTopLevel(typedIn, env);
  const { changed, fingerprint } = await surveyFolder(cwd, env, since);
  // As in the loop's own checks.
  const tools = join(cwd, ".venv/bin");
  const place = { cwd, env: existsSync(tools) ? { ...env, PATH: `${tools}${delimiter}${env.PATH}` } : env };
  return {
    place,
    fingerprint,
    steps: planChecks(steps, { ...selection, touches: changed && touchedBy(changed) }),
  };
}

/** Runs the plan up to its first failure. */
export async function checkFolder(
  { place, steps, fingerprint: planned }: FolderPlan,
  { fix, fresh, signal, onActivity }: Controls & { fix: boolean; fresh: boolean },
): Promise<StepResult[]> {
  const readFingerprint = async () => (await surveyFolder(place.cwd, place.env)).fingerprint;
  const run = (step: CheckStep, command: string) => {
    onActivity(`${step.name}: ${command}`);
    return runHere(command, place, signal, step.timeoutMinutes);
  };
  for (const step of steps) if (fix && step.fix && !step.skip && !signal.aborted) await run(step, step.fix);

  let fingerprint = fix ? await readFingerprint() : planned;
  const file = join(
    place.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
    "repo-ai/checks",
    hashText(place.cwd),
  );
  const earlier = parseState<Passes>(await readText(file));
  const passed = new Set(fingerprint && earlier?.fingerprint === fingerprint ? earlier.commands : []);

  const results: StepResult[] = [];
  for (const step of steps) {
    if (step.skip) results.push({ ...step, state: "skipped" });
    else if (signal.aborted || !results.every(isFine)) results.push({ ...step, state: "not-run" });
    else if (!fresh && passed.has(step.run)) results.push({ ...step, state: "reused" });
    else {
      const { exitCode, timedOut } = await run(step, step.run);
      results.push({
        ...step,
        state: timedOut ? "timed-out" : exitCode === 0 ? "passed" : "failed",
        exitCode,
      });
      const before = fingerprint;
      fingerprint = await readFingerprint();
      if (!fingerprint || fingerprint !== before) passed.clear();
      else if (exitCode === 0) passed.add(step.run);
      else passed.delete(step.run);
    }
  }
  // With a read-only home folder, nothing is reused.
  await writeAtomically(file, JSON.stringify({ fingerprint, commands: [...passed] })).catch(() => {});
  return results;
}

export function isFine({ state }: StepResult): boolean {
  return state === "passed" || state === "reused" || state === "skipped";
}
