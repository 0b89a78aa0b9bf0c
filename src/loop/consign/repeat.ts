import { setTimeout as sleep } from "node:timers/promises";
import type { Millis } from "../../core/model/basics.ts";

/** Calls `step` after each pause. The function returned ends that, and waits for a step that has begun. */
export function repeat(pause: Millis, step: () => Promise<void>): () => Promise<void> {
  const ending = new AbortController();
  const running = (async () => {
    while (await sleep(pause, true, { signal: ending.signal }).catch(() => false)) await step();
  })();
  return () => {
    ending.abort();
    return running;
  };
}
