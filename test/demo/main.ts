import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bundle } from "../../scripts/bundle.ts";
import { compileValidators } from "../../scripts/compile-validators.ts";
import { installClaude } from "../support/claude.ts";
import { showDashboard } from "./dashboard.ts";
import { ask, runLoop, trySandbox } from "./drive.ts";
import { ISSUES, openIssues } from "./issues.ts";
import { caution, introduce, note, showCommand, showIssues, showOutcomes } from "./narrate.ts";
import { onStage, type Stage } from "./stage.ts";
import { type Outcome, verify } from "./verify.ts";

const READING_TIME = 4000;

const { values: options } = parseArgs({
  options: { dashboard: { type: "boolean" }, screenshot: { type: "string" } },
});

const interruption = new AbortController();
const { signal } = interruption;
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interruption.abort());
// A closed pipe or terminal must not end the process before it has cleaned up.
process.stdout.on("error", () => interruption.abort());

async function play(stage: Stage): Promise<Outcome[]> {
  const trouble = await trySandbox(stage, signal);
  if (trouble)
    caution(`${trouble}\nThe demo alone goes on WITHOUT the sandbox: its agents only follow a script.`);
  else note("The sandbox is on: agents get their own worktree, and no way to GitHub.");
  showIssues(stage.github.repo, openIssues(stage.github));
  const flags = trouble ? ["--no-sandbox"] : [];
  if (options.dashboard) return showDashboard(stage, flags, options.screenshot, signal);
  if (process.stdout.isTTY) await sleep(READING_TIME, undefined, { signal });

  const run = ["run", ...flags];
  showCommand(run);
  note("(The demo presses Ctrl-C when the work is done.)");
  const endedWell = await runLoop(stage, run, signal);

  const why = ["why", String(ISSUES.stranger)];
  showCommand(why);
  console.log(await ask(stage, why, signal));

  for (const problem of stage.github.problems) caution(problem);
  const outcomes = await verify(stage);
  return endedWell ? outcomes : [...outcomes, ["repo-ai run exited with code 0", false]];
}

try {
  introduce();
  note("Building, and installing Claude Code into test/tools if this is the first time…");
  compileValidators();
  await Promise.all([bundle(), installClaude()]);
  signal.throwIfAborted();

  const outcomes = await onStage(play);
  showOutcomes(outcomes);
  const passed = outcomes.every(([, holds]) => holds);
  console.log(
    `\nThe demo ${passed ? "passed" : "FAILED"} in ${Math.round(process.uptime())} s, and has cleaned up.`,
  );
  process.exitCode = passed ? 0 : 1;
} catch (error) {
  if (!signal.aborted) throw error;
  console.log("\nThe demo was stopped, and has cleaned up.");
  process.exitCode = 130;
}
