import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packagePath } from "../../agents/package-root.ts";
import { planChecks } from "../../core/check-plan.ts";
import { EVIDENCE_LIMITS } from "../../core/evidence/limits.ts";
import type { CheckStep, Preview } from "../../core/model/checks.ts";
import { shellWord } from "../../core/shell-word.ts";
import { fence } from "../../core/text.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Attempt } from "../task/attempt.ts";
import type { Prepared } from "../task/prepare.ts";
import { joinSections, section } from "../task/prompts/sections.ts";
import { findOwnBase } from "../task/run-check.ts";

/** The part of a builder's prompt about `checks` and `previews`. It installs the launcher that it names. */
export async function briefBuilder(attempt: Attempt, prepared: Prepared): Promise<string | undefined> {
  const { checks = [], previews = [] } = attempt.bench.config;
  const steps = planChecks(checks, {}).filter(({ skip }) => !skip);
  if (steps.length > 0) await writeLauncher(prepared.worktree, checks, await findOwnBase(attempt, prepared));
  const sections = [
    section("Checks", steps.length > 0 && renderSteps(steps, launcherOf(prepared.worktree))),
    section("Screenshots", previews.length > 0 && renderPreviews(previews)),
  ];
  return joinSections(sections) || undefined;
}

export function launcherOf({ scratch }: Worktree): string {
  return join(scratch, "check");
}

/** The checkout, and so the config, is hidden from an agent. The top of the scratch it can read, but not write. */
async function writeLauncher(worktree: Worktree, checks: CheckStep[], base: string): Promise<void> {
  const plan = join(worktree.scratch, "check-plan.json");
  const cli = packagePath("dist", "repo-ai.js");
  const words = [process.execPath, cli, "check", "--plan", plan, "--changed", base].map(shellWord);
  await writeFile(plan, JSON.stringify({ checks }));
  await writeFile(launcherOf(worktree), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
}

function renderSteps(steps: CheckStep[], launcher: string): string {
  const lines = steps.map(
    ({ name, run, paths }) => `${name}${paths ? ` (${paths.join(", ")})` : ""}: ${run}`,
  );
  return joinSections([
    "When you are done, the loop runs these steps, each if your change touches its paths. " +
      `\`${shellWord(launcher)}\` runs the same for you, and takes \`--step NAME\` and \`--fix\`.`,
    fence(lines.join("\n")),
  ]);
}

function renderPreviews(previews: Preview[]): string {
  const example = { route: "/settings", title: "Saved", steps: [{ action: "click", target: "text=Save" }] };
  return joinSections([
    "If your change touches these paths, the loop captures the app before and after it, for the reviewers.",
    fence(previews.map(({ name, paths }) => `${name}: ${paths.join(", ")}`).join("\n")),
    `Say what shows your change in \`shots\` in your answer: up to ${EVIDENCE_LIMITS.shots}, such as ` +
      `\`${JSON.stringify(example)}\`. A shot may name its \`preview\`, and have ${EVIDENCE_LIMITS.steps} steps: ` +
      "`click`, `hover`, `wait`, or `fill`, `select` and `press` with a `text`. A `target` is a Playwright selector.",
  ]);
}
