import type { Role } from "./basics.ts";
import type { Override } from "./steering.ts";

/** What writers have ordered for one step of a route, or for one part of it. */
export interface StepOrders {
  /** Takes the place of the route's. */
  role?: Role;
  override?: Override;
  kept?: Kept;
}

/** No agent starts on it: it is blocked for a `reason`, or it is a `person`'s to do. */
export interface Kept {
  by: string;
  reason?: string;
  person?: string;
  /** The job's `restarts` when it stopped for this. Whatever starts the job again thereby ends it. */
  stoppedAt?: number;
}
