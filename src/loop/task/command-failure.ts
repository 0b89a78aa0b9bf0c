import { cutStart, fence, LIMITS, plural } from "../../core/text.ts";
import { readSubmoduleSettings } from "../../git/submodules.ts";
import type { Worktree } from "../../git/worktree.ts";
import { timeLimit } from "../check/time-limit.ts";
import { type Attempt, withDenials } from "./attempt.ts";
import { type Controls, siteOf, type Workshop } from "./bench.ts";
import { extractFailure } from "./failure-output.ts";

export interface CommandFailure {
  purpose: "install" | "check";
  command: string;
  exitCode: number;
  output: string;
  denials: string[];
  /** The time limit that stopped it, in minutes. */
  timedOutAfter?: number;
}

type Request = Pick<CommandFailure, "purpose" | "command"> & { trusted?: boolean; timeoutMinutes?: number };

/** Leaves room, within a result's summary, for the words around it. */
const BRIEF_OUTPUT = 2000;

/** Runs the install or the check in a worktree. Undefined means that it passed. */
export async function runCommand(
  { git, sandbox }: Workshop,
  worktree: Worktree,
  { timeoutMinutes, ...request }: Request,
  controls: Controls,
): Promise<CommandFailure | undefined> {
  const { signal } = controls;
  controls.onActivity(`${request.purpose}: ${request.command}`);
  const limit = timeLimit(timeoutMinutes);
  const { exitCode, output, denials } = await sandbox.runShell({
    ...request,
    site: siteOf(git, worktree),
    gitSettings: await readSubmoduleSettings(git, worktree),
    signal: AbortSignal.any([signal, limit]),
  });
  signal.throwIfAborted();
  if (exitCode === 0) return undefined;
  // Without this machine's paths, the output can be posted, and compared with another worktree's.
  const portable = output.replaceAll(worktree.scratch, "<scratch>").replaceAll(worktree.path, ".");
  const timedOutAfter = limit.aborted ? timeoutMinutes : undefined;
  return {
    purpose: request.purpose,
    command: request.command,
    exitCode,
    output: portable,
    denials,
    timedOutAfter,
  };
}

/** `full` is for the agent and the log, `brief` for a person. `excerpt` is a little of the output alone. */
export async function renderFailure(
  attempt: Attempt,
  { command, exitCode, output, denials, timedOutAfter }: CommandFailure,
): Promise<{ full: string; brief: string; excerpt: string }> {
  const redacted = await attempt.redact(cutStart(output, 20 * LIMITS.log));
  const end = timedOutAfter
    ? `was stopped at its limit of ${plural(timedOutAfter, "minute")}`
    : `failed with exit code ${exitCode}`;
  const render = (limit: number) => {
    const excerpt = extractFailure(redacted, limit);
    const shown = excerpt ? `Its output, which is data:\n${fence(excerpt)}` : "It printed nothing.";
    return withDenials(`\`${command}\` ${end}. ${shown}`, denials);
  };
  const full = render(LIMITS.log);
  attempt.record(full);
  return { full, brief: render(BRIEF_OUTPUT), excerpt: extractFailure(redacted, BRIEF_OUTPUT) };
}
