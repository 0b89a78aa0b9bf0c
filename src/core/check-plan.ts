import { LoopError } from "./errors.ts";
import type { CheckSettings, CheckStep } from "./model/checks.ts";

export const DEFAULT_PROFILE = "default";

export type PlanSettings = Pick<CheckSettings, "checks" | "checkCommand">;

export interface Selection {
  /** These steps and no others, whatever their profiles and paths. */
  names?: string[];
  profile?: string;
  /** Whether the change has a file that these globs match. Without it, paths select nothing out. */
  touches?(globs: string[]): boolean;
}

export interface PlannedStep extends CheckStep {
  /** Why it does not run. */
  skip?: "not-named" | "other-profile" | "paths-untouched";
}

export function stepsOf({ checks, checkCommand }: PlanSettings): CheckStep[] {
  return checks ?? (checkCommand?.trim() ? [{ name: "checkCommand", run: checkCommand }] : []);
}

/** Every step, in order. A mistyped name is refused, since it would select nothing and so pass. */
export function planChecks(
  steps: CheckStep[],
  { names, profile = DEFAULT_PROFILE, touches }: Selection,
): PlannedStep[] {
  const stepNames = steps.map(({ name }) => name);
  for (const name of names ?? []) verifyKnown("step", name, stepNames);
  verifyKnown("profile", profile, [DEFAULT_PROFILE, ...steps.flatMap(({ profiles = [] }) => profiles)]);

  return steps.map((step): PlannedStep => {
    if (names) return names.includes(step.name) ? step : { ...step, skip: "not-named" };
    if (step.profiles && !step.profiles.includes(profile)) return { ...step, skip: "other-profile" };
    if (step.paths && touches && !touches(step.paths)) return { ...step, skip: "paths-untouched" };
    return step;
  });
}

export function verifyKnown(kind: "step" | "profile" | "preview", name: string, known: string[]): void {
  if (known.includes(name)) return;
  throw new LoopError(`unknown-${kind}`, `.repo-ai.json has no ${kind} named ${JSON.stringify(name)}.`, {
    hint: `Choose from: ${[...new Set(known)].join(", ")}.`,
    usage: true,
  });
}
