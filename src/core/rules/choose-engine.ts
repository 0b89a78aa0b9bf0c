import type { Decision, Item } from "../item.ts";
import type { Role } from "../model/basics.ts";
import type { Override } from "../model/steering.ts";
import { engineOf, pauseOn } from "../steering/pause.ts";
import { directionsFor } from "../steering/state.ts";
import { renderDeadline } from "../time.ts";

/** The engine that a task of this role gets, or the pause that keeps it from starting. */
export function chooseEngine({ board, job }: Item, _role: Role): { override?: Override } | Decision {
  const ordered = pauseOn(board, job.number);
  if (ordered) return ordered;
  const pause = board.ledger.pauses[engineOf(board, job.number)];
  if (pause && !board.reached(pause.until))
    return {
      reason: "engine-paused",
      detail: `Until ${renderDeadline(pause.until, board.now)}: ${pause.detail}`,
    };
  return { override: directionsFor(board.ledger, job.number).override };
}
