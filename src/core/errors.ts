interface Details {
  /** What to do about it. */
  hint: string;
  /** The fault is in the command line or the config (exit code 2). */
  usage?: boolean;
  /** It clears by itself, so a running loop waits instead of stopping. */
  temporary?: boolean;
  /** For a rate limit: when, by GitHub's clock, requests may go on. */
  retryAt?: number;
  nextCommandArgs?: string[];
  cause?: unknown;
}

/** A failure that the user can act on. Anything else that is thrown is a bug, and prints a stack. */
export class LoopError extends Error {
  override readonly name = "LoopError";
  readonly code: string;
  readonly details: Details;

  constructor(code: string, message: string, details: Details) {
    super(message, { cause: details.cause });
    this.code = code;
    this.details = details;
  }
}

export function isTemporary(error: unknown): error is LoopError {
  return error instanceof LoopError && error.details.temporary === true;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
