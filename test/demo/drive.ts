import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { ISSUES } from "./issues.ts";
import type { Stage } from "./stage.ts";

export const BIN = fileURLToPath(new URL("../../dist/repo-ai.js", import.meta.url));

/** Far more than it takes, even on a busy machine. */
const DEADLINE = 10 * 60_000;

export function repoAi({ checkout, env }: Stage, signal: AbortSignal) {
  const { TERM, NO_COLOR, TZ } = process.env;
  return execa({
    cwd: checkout,
    env: { ...env, TERM, NO_COLOR, TZ },
    extendEnv: false,
    reject: false,
    stdin: "ignore",
    cancelSignal: signal,
    forceKillAfterDelay: 30_000,
  });
}

/** Runs the loop on the empty board. Returns what it said if the sandbox cannot start here. */
export async function trySandbox(stage: Stage, signal: AbortSignal): Promise<string | undefined> {
  const { failed, stderr } = await repoAi(stage, signal)`${process.execPath} ${BIN} run --until-idle --json`;
  signal.throwIfAborted();
  if (!failed) return undefined;
  if (!stderr.includes('"code":"sandbox-unavailable"')) throw new Error(`repo-ai does not start: ${stderr}`);
  const { message, hint } = JSON.parse(stderr.slice(stderr.lastIndexOf("\n") + 1)).error;
  return `${message}\n${hint}`;
}

/** Gives the terminal to `repo-ai run`, and stops it once nothing is left to do. Returns whether it ended well. */
export async function runLoop(stage: Stage, args: string[], signal: AbortSignal): Promise<boolean> {
  const loop = repoAi(stage, signal)({ stdout: "inherit", stderr: "inherit" })(process.execPath, [
    BIN,
    ...args,
  ]);
  const deadline = performance.now() + DEADLINE;
  const isRunning = () => loop.exitCode === null && loop.signalCode === null;
  while (isRunning() && !isOver(stage) && performance.now() < deadline) await sleep(200);
  loop.kill("SIGINT");
  const { exitCode } = await loop;
  signal.throwIfAborted();
  return exitCode === 0;
}

export async function ask(stage: Stage, args: string[], signal: AbortSignal): Promise<string> {
  const { stdout, stderr } = await repoAi(stage, signal)(process.execPath, [BIN, ...args]);
  signal.throwIfAborted();
  return stdout || stderr;
}

/** No branch, worktree or label of the finished work is left. */
export function isTidy({ github, checkout }: Stage): boolean {
  const worktrees = existsSync(`${checkout}-worktrees`) ? readdirSync(`${checkout}-worktrees`) : [];
  const items = [...github.issues(), ...github.pulls()].filter(({ number }) => number !== ISSUES.stranger);
  return (
    items.every(({ state, labels }) => state !== "open" && labels.length === 0) &&
    github.refs("refs/heads/").length === 1 &&
    !worktrees.some((name) => name.startsWith("ai-"))
  );
}

function isOver(stage: Stage): boolean {
  const items = [...stage.github.issues(), ...stage.github.pulls()];
  const stuck = items.some(
    ({ number, labels }) =>
      number !== ISSUES.stranger && (labels.includes("ai-blocked") || labels.includes("merge-ready")),
  );
  return stuck || isTidy(stage);
}
