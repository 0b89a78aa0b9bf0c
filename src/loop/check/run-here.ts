import { constants } from "node:os";
import { execa } from "execa";
import { killGroup } from "../../git/process.ts";
import type { Place } from "../project.ts";
import { timeLimit } from "./time-limit.ts";

/** Runs a command as whoever typed `repo-ai check`. Its output goes to stderr, and nothing that it starts is left. */
export async function runHere(
  command: string,
  { cwd, env }: Place,
  signal: AbortSignal,
  timeoutMinutes?: number,
) {
  const limit = timeLimit(timeoutMinutes);
  const stop = AbortSignal.any([signal, limit]);
  const child = execa("/bin/sh", ["-c", command], {
    cwd,
    env,
    extendEnv: false,
    stdio: ["ignore", 2, 2],
    detached: true,
    reject: false,
  });
  const kill = () => killGroup(child.pid, "SIGKILL");
  stop.addEventListener("abort", kill);
  const { exitCode = 128 + constants.signals.SIGKILL } = await child;
  stop.removeEventListener("abort", kill);
  kill();
  return { exitCode, timedOut: exitCode !== 0 && limit.aborted };
}
