import { comparePlans } from "../../core/compare-plans.ts";
import { plural } from "../../core/text.ts";
import { tick } from "../../core/tick.ts";
import { apply } from "../../loop/apply.ts";
import { stopWriting } from "../../loop/execute-writes.ts";
import { Announcer } from "../../loop/hooks/announcer.ts";
import { observe } from "../../loop/observe.ts";
import { openLoop } from "../../loop/open-loop.ts";
import type { Handler } from "../command.ts";
import { readDocument, usageError } from "../input.ts";
import { printLine, renderJson, warn } from "../print.ts";
import { renderAction, renderPerformed, renderReap, renderRemoval } from "../view/plan.ts";

export const applyCommand: Handler = async ({ options, json }) => {
  const claim = parseCount(options.claim);
  const saved = typeof options.plan === "string" ? await readPlan(options.plan) : undefined;

  // Whoever runs the tasks may pay by the token, whatever this process holds, so the daily cap applies.
  const loop = { ...(await openLoop()), subscription: false };
  const observed = await observe(loop, tick);
  if (saved && saved.repository !== observed.answer.repository) {
    throw usageError(
      `The plan is for ${saved.repository}, not ${observed.answer.repository}.`,
      "Apply it in that repository's checkout.",
    );
  }
  const { holding, stale = [] } = saved ? comparePlans(saved, observed.answer) : {};
  const { planned, writes, owed, tasks, removals } = await apply(loop, observed, {
    claim,
    forOthers: true,
    only: holding,
  });
  // The claims are in, so they must be printed whatever happens now. An unreleased lease ends by itself.
  await stopWriting(loop).catch((error: Error) => warn(error.message));
  const announcer = new Announcer(loop, warn);
  await announcer.announce(observed);
  await announcer.close();

  const missed = writes.filter(({ outcome }) => outcome.state !== "done").map(({ write }) => write);
  const reaps = planned.reaps.filter(({ number }) => holding?.has(number) ?? true);
  const lines = [
    ...reaps.map(renderReap),
    ...writes.map(renderPerformed),
    ...owed.map(({ action }) => `${renderAction(action)}: left to the loop that is writing now`),
    ...removals.map(renderRemoval),
    ...stale.map(
      (number) =>
        `${number === 0 ? "the repository" : `#${number}`} has changed since the plan was made, so its part was refused`,
    ),
    ...planned.warnings,
    ...(claim === 0 && planned.starts.length > 0
      ? [
          `Ready to start: ${plural(planned.starts.length, "task")}. Claim with --claim, or use \`repo-ai run\`.`,
        ]
      : []),
  ];
  const report = lines.join("\n") || (tasks.length > 0 ? "" : "Nothing to do.");
  // With --claim, stdout holds only the tasks, so that it can be piped into `loop task`.
  if (claim > 0 && !json && report) printLine(process.stderr, report);
  return {
    json: {
      writes: writes.map(({ write, outcome }) => ({ item: write.item, action: write.action, ...outcome })),
      owed: [...missed, ...owed].map(({ item, action }) => ({ item, action })),
      stale,
      reaps,
      removals,
      tasks,
    },
    text: claim > 0 ? tasks.map(renderJson).join("\n") : report,
    exitCode:
      missed.length + owed.length + stale.length > 0 || removals.some(({ kept }) => kept) ? 3 : undefined,
  };
};

function parseCount(value: string | boolean | undefined = "0"): number {
  if (typeof value === "string" && /^\d{1,4}$/.test(value)) return Number(value);
  throw usageError(
    `--claim takes a whole number, not "${value}".`,
    "For example: repo-ai loop apply --claim 2",
  );
}

async function readPlan(file: string) {
  const { isPlan } = await import("../../core/replay-validators.generated.js");
  return readDocument(file, { what: "plan", source: "loop tick --json", isValid: isPlan });
}
