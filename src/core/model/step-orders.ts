import type { Role } from "./basics.ts";
import type { Override } from "./steering.ts";

/** What writers have ordered for one step of a route, or for one part of it. */
export interface StepOrders {
  /** Takes the place of the route's. */
  role?: Role;
  override?: Override;
  /** No agent starts on it. `reached` is set once the job has stopped for it. */
  kept?: { by: string; reason?: string; person?: string; reached?: boolean };
}
