import { writeFile } from "node:fs/promises";
import { messageOf } from "../../core/errors.ts";
import { tick } from "../../core/tick.ts";
import { removeWorkspaces } from "../../loop/apply.ts";
import { observe } from "../../loop/observe.ts";
import { openLoop } from "../../loop/open-loop.ts";
import type { Handler } from "../command.ts";
import { readDocument, usageError } from "../input.ts";
import { renderPlan, renderReap, renderRemoval } from "../view/plan.ts";

export const tickCommand: Handler = async ({ options }) => {
  const { snapshot, answer: plan } =
    typeof options.snapshot === "string"
      ? await replay(options.snapshot)
      : await observe(await openLoop(), tick);
  if (typeof options.saveSnapshot === "string") {
    await writeFile(options.saveSnapshot, `${JSON.stringify(snapshot)}\n`).catch((error: unknown) => {
      throw usageError(
        `The snapshot cannot be saved: ${messageOf(error)}.`,
        "Name a file in a folder that you can write to.",
      );
    });
  }
  return { json: plan, text: renderPlan(plan) };
};

async function replay(file: string) {
  const { isSnapshot } = await import("../../core/replay-validators.generated.js");
  const snapshot = await readDocument(file, {
    what: "snapshot",
    source: "loop tick --save-snapshot",
    isValid: isSnapshot,
  });
  return { snapshot, answer: tick(snapshot) };
}

export const reapCommand: Handler = async () => {
  const { reaps } = (await observe(await openLoop(), tick)).answer;
  return { json: { reaps }, text: reaps.map(renderReap).join("\n") || "No claim is stalled." };
};

export const cleanupCommand: Handler = async () => {
  const loop = await openLoop();
  const removals = await removeWorkspaces(loop, (await observe(loop, tick)).answer.cleanups);
  return {
    json: { removals },
    text: removals.map(renderRemoval).join("\n") || "No worktree is finished with.",
    exitCode: removals.some(({ kept }) => kept) ? 3 : undefined,
  };
};
