import type { Sha } from "./basics.ts";

/** What the loop itself saw of a commit. */
export interface Evidence {
  commit: Sha;
}
