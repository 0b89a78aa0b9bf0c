import { Board } from "../../core/board.ts";
import { LoopError } from "../../core/errors.ts";
import { numberIn, workspaceOf } from "../../core/job.ts";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { Order, Response } from "../../core/steering/order.ts";
import { type Standing, standingOf } from "../../core/workspaces/take-over.ts";
import type { Loop } from "../loop.ts";
import { observe } from "../observe.ts";
import { steer, unread } from "../steer.ts";
import type { WorkspaceTarget } from "./find.ts";
import { vacate } from "./occupy.ts";

/** The work under way on an issue, or in the workspace of that name. Nothing, when there is none. */
export async function readStanding(loop: Loop, target: WorkspaceTarget): Promise<Standing | undefined> {
  const number = typeof target === "string" ? numberIn(target) : target;
  if (number === undefined) return undefined;
  const standing = await askBoard(loop, (board) => standingOf(board, number, loop.owner));
  if (standing === "unread") throw unread();
  if (standing === "no-work") return undefined;
  return typeof target === "string" && workspaceOf(standing.item.job) !== target ? undefined : standing;
}

/** Reads from GitHub whatever `ask` needs. */
export async function askBoard<Answer>(loop: Loop, ask: (board: Board) => Answer): Promise<Answer> {
  const { answer } = await observe(
    loop,
    (snapshot) => {
      const board = new Board(snapshot);
      return { value: ask(board), gaps: board.gaps() };
    },
    { warn: () => {} },
  );
  return answer.value;
}

/** Gives an order that the next step depends on. */
export async function insist(loop: Loop, order: Order): Promise<void> {
  // A running loop starts the next task at once, and would postpone it if it found the person still there.
  if (order.verb === "unhold") await vacate();
  const response = await steer(loop, order);
  if (response.state === "refused") throw refusalOf(response);
}

export function refusalOf({ text, hint = "", misuse }: Response): LoopError {
  return new LoopError("order-refused", text, { hint, usage: misuse });
}

export function noWork(target: WorkspaceTarget): LoopError {
  const named = typeof target === "string" ? `in ${target}` : `on #${target}`;
  return new LoopError("no-work", `The loop has no work under way ${named}.`, {
    hint: "`repo-ai start <n>` queues an issue.",
  });
}

export function heldElsewhere(number: ItemNumber): LoopError {
  return new LoopError("taken-over", `Someone has taken #${number} over in another checkout.`, {
    hint: `\`repo-ai why ${number}\` says who. If they have finished, run \`repo-ai unhold ${number}\`.`,
  });
}
