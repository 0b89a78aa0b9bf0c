import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Run, roleOf } from "./run.ts";

/**
 * Puts the worktree's Python environment on PATH: first for a check, and last for a builder, whose own
 * interpreter a branch must not choose. It is done by the command itself, because the sandbox's launcher
 * runs unconfined and looks up its programs on the same PATH.
 */
export function withVirtualEnvironment(run: Run, argv: string[]): string[] {
  const programs = join(run.site.worktree, ".venv/bin");
  const role = roleOf(run);
  if (run.target === "install" || run.readOnly || !existsSync(programs)) return argv;
  const path = role ? "$PATH:$0" : "$0:$PATH";
  return ["/bin/sh", "-c", `PATH="${path}" exec "$@"`, programs, ...argv];
}
