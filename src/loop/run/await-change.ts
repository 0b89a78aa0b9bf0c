import { isTemporary, type LoopError } from "../../core/errors.ts";
import type { Plan } from "../../core/model/plan.ts";
import { thriftyPause } from "../../core/sharing/quota.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import type { Loop } from "../loop.ts";
import type { Alarm } from "./alarm.ts";

/** Some changes show in no poll, such as a blocker closing in another repository. */
export const REFRESH = 15 * MINUTE;

/**
 * Polls, at no cost in quota, until something may have changed the plan, or for at most `patience`. Resolves to
 * whether it ended early. `leastPause` can only make it poll less often than the config says.
 */
export async function awaitChange(
  { github, config }: Loop,
  plan: Pick<Plan, "at" | "wakeAt" | "watch">,
  alarm: Alarm,
  patience = REFRESH,
  leastPause = () => 0,
): Promise<boolean> {
  const until = Math.min(plan.wakeAt ?? Infinity, plan.at + REFRESH, github.now() + patience);
  while (github.now() < until) {
    // Every change that a poll finds costs a tick, in each loop that watches the repository.
    const pause = thriftyPause(
      Math.max(config.pollSeconds * SECOND, leastPause()),
      github.quotas(),
      github.now(),
    );
    if (await alarm.sleep(Math.min(pause, until - github.now()))) return true;
    if (github.now() < until && (await github.hasChanged(plan.watch))) return true;
  }
  return false;
}

/** Spaces out tries at something that keeps not working. */
export class Backoff {
  #tries = 0;

  next(): number {
    return Math.min(5 * MINUTE, (SECOND / 2) * 2 ** this.#tries++);
  }

  reset(): void {
    this.#tries = 0;
  }
}

/** Sleeps through a temporary error: until a rate limit's own deadline, or else for a growing while. */
export async function waitOut(
  { github }: Loop,
  error: unknown,
  backoff: Backoff,
  alarm: Alarm,
  tell: (error: LoopError, until: number) => void,
): Promise<void> {
  if (!isTemporary(error)) throw error;
  const until = error.details.retryAt ?? github.now() + Math.min(MINUTE, backoff.next());
  tell(error, until);
  await alarm.sleep(until - github.now());
}
