import { type Decision, type Item, lookAgain } from "../item.ts";
import type { RouteStep } from "../model/route.ts";
import type { Write } from "../model/write.ts";

/** An action that has writes to make, or waits for a read to show them. */
export function writing({ board }: Item, { id }: RouteStep, writes: Write[]): Decision {
  return { ...lookAgain(board, "step-running"), detail: id, writes, tentative: true };
}
