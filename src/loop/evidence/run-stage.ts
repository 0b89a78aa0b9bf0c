import { createRequire } from "node:module";
import { dirname, isAbsolute } from "node:path";
import { parseObject } from "../../agents/answer.ts";
import { packagePath } from "../../agents/package-root.ts";
import type { ShellResult } from "../../agents/sandbox.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { StageEvent, StageOrder } from "../stage/order.ts";
import { siteOf, type Workshop } from "../task/bench.ts";

/** The app is an agent's code, so it and the browser run in the sandbox, with what a check gets. */
export function runStage(
  { git, sandbox, config: { chromium } }: Workshop,
  worktree: Worktree,
  order: StageOrder,
  { signal, onEvent }: { signal: AbortSignal; onEvent(event: StageEvent): void },
): Promise<ShellResult> {
  const stage = packagePath("dist", "stage.js");
  const drivesBrowser = "shots" in order && !order.preview.capture;
  return sandbox.runProgram({
    target: "check",
    argv: [process.execPath, stage],
    input: JSON.stringify(order),
    site: siteOf(git, worktree),
    signal,
    programs: chromium && isAbsolute(chromium) ? [stage, chromium] : [stage],
    readable: drivesBrowser ? [dirname(createRequire(stage).resolve("playwright-core/package.json"))] : [],
    domains: "tunnelPort" in order ? [`127.0.0.1:${order.tunnelPort}`] : [],
    onLine(line) {
      const event = parseEvent(line);
      if (event) onEvent(event);
    },
  });
}

function parseEvent(line: string): StageEvent | undefined {
  const { kind, caption, png, message } = parseObject(line) ?? {};
  if (kind === "image" && typeof caption === "string" && typeof png === "string")
    return { kind, caption, png };
  if (kind === "trouble" && typeof message === "string") return { kind, message };
  return kind === "serving" ? { kind } : undefined;
}
