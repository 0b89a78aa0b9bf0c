import { createRequire } from "node:module";
import { dirname, isAbsolute } from "node:path";
import { parseObject } from "../../agents/answer.ts";
import { packagePath } from "../../agents/package-root.ts";
import type { ShellResult } from "../../agents/sandbox.ts";
import { plural } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { StageEvent, StageOrder } from "../stage/order.ts";
import { siteOf, type Workshop } from "../task/bench.ts";

const DEFAULT_MINUTES = 3;

/**
 * The app is an agent's code, so it and the browser run in the sandbox, with what a check gets. The time limit
 * covers a whole capture, and of a served app its start. Every end but a clean one or the signal's is a trouble.
 */
export async function runStage(
  { git, sandbox, config: { chromium } }: Workshop,
  worktree: Worktree,
  order: StageOrder,
  { signal, onEvent }: { signal: AbortSignal; onEvent(event: StageEvent): void },
): Promise<ShellResult> {
  const stage = packagePath("dist", "stage.js");
  const drivesBrowser = "shots" in order && !order.preview.capture;
  const { start, port = "$PORT", timeoutMinutes = DEFAULT_MINUTES } = order.preview;
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), timeoutMinutes * MINUTE).unref();
  let starting = start !== undefined;
  const result = await sandbox.runProgram({
    target: "check",
    argv: [process.execPath, stage],
    input: JSON.stringify(order),
    site: siteOf(git, worktree),
    signal: AbortSignal.any([signal, limit.signal]),
    programs: chromium && isAbsolute(chromium) ? [stage, chromium] : [stage],
    readable: drivesBrowser ? [dirname(createRequire(stage).resolve("playwright-core/package.json"))] : [],
    domains: "tunnelPort" in order ? [`127.0.0.1:${order.tunnelPort}`] : [],
    onLine(line) {
      const event = parseEvent(line);
      if (event?.kind === "serving") starting = false;
      if (!starting && "tunnelPort" in order) clearTimeout(timer);
      if (event) onEvent(event);
    },
  });
  clearTimeout(timer);
  if (result.exitCode !== 0 && !signal.aborted) {
    const late = `${starting ? `nothing listened on port ${port}` : "not done"} in ${plural(timeoutMinutes, "minute")}`;
    onEvent({
      kind: "trouble",
      message: limit.signal.aborted ? late : `it ended with code ${result.exitCode}`,
    });
  }
  return result;
}

function parseEvent(line: string): StageEvent | undefined {
  const { kind, caption, png, message } = parseObject(line) ?? {};
  if (kind === "image" && typeof caption === "string" && typeof png === "string")
    return { kind, caption, png };
  if (kind === "trouble" && typeof message === "string") return { kind, message };
  return kind === "serving" ? { kind } : undefined;
}
