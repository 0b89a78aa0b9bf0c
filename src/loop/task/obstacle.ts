import type { CommandFailure } from "./command-failure.ts";

/** Not executable, not found, and killed, which is usually for want of memory. */
const CANNOT_RUN_CODES = [126, 127, 137];

const CANNOT_RUN = [
  // A shell's words, for when a wrapper such as make has replaced its exit code.
  /command not found|\bsh: \d+: .*: (not found|Permission denied)$|\] Error 12[67]$/m,
  /Missing script:|could not determine executable to run|No rule to make target/,
  // A path in place of the name would be one of the project's own files.
  /Cannot find (module|package) ['"][@\w]|No module named|cannot load such file -- \w/,
  /no required module provides package|Could not find gem|Bundler::GemNotFound/,
  /Read-only file system|\bEROFS\b|could not (lock|write) config file/,
];

const OUTAGE = [
  /\b(ETIMEDOUT|ECONNRESET|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ENOSPC|E429|E50[0234])\b/,
  /timed out|socket hang up|connection (reset|refused)|could not resolve host|temporary failure/i,
  /too many requests|service unavailable|bad gateway|gateway time-?out|no space left/i,
];

/** The command did not get as far as judging the code, and will not until a person changes something. */
export function couldNotRun({ exitCode, output, denials, timedOutAfter }: CommandFailure): boolean {
  return (
    timedOutAfter !== undefined ||
    denials.length > 0 ||
    CANNOT_RUN_CODES.includes(exitCode) ||
    CANNOT_RUN.some((sign) => sign.test(output))
  );
}

/** Both were stopped by the same thing, whatever else they printed. */
export function shareObstacle(one: CommandFailure, other: CommandFailure): boolean {
  const sameCode = one.exitCode === other.exitCode && CANNOT_RUN_CODES.includes(one.exitCode);
  const bothSlow = one.timedOutAfter !== undefined && other.timedOutAfter !== undefined;
  return sameCode || bothSlow || one.denials.some((denial) => other.denials.includes(denial));
}

/** Trouble with the network or the disk, which clears without a change to the project or the config. */
export function isOutage(failure: CommandFailure): boolean {
  return !couldNotRun(failure) && OUTAGE.some((sign) => sign.test(failure.output));
}
