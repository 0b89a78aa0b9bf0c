import { MINUTE } from "../../core/time.ts";

/** Aborts after that long, or never. */
export function timeLimit(minutes: number | undefined): AbortSignal {
  return minutes ? AbortSignal.timeout(Math.ceil(minutes * MINUTE)) : new AbortController().signal;
}
