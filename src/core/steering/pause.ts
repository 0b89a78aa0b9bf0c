import type { Board } from "../board.ts";
import type { Decision } from "../item.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Halt } from "../model/steering.ts";
import { engineFor } from "./engines.ts";
import type { BoardOrder, Response } from "./order.ts";
import { directionsFor, steeringOf, withSteering } from "./state.ts";
import { already, done, type Effect, type OrderOf, type Origin, type Target } from "./target.ts";
import { renderUntil } from "./until.ts";

const EVERYTHING = "*";

const stands = (board: Board, halt: Halt | undefined): halt is Halt =>
  halt !== undefined && (halt.until === undefined || !board.reached(halt.until));

const renderHalt = (what: string, { by, until }: Halt) => `${by} paused ${what}${renderUntil(until)}.`;

const nameOf = (scope: string) => (scope === EVERYTHING ? "everything" : `the ${scope} engine`);

function engineOf({ config, ledger }: Board, number: ItemNumber): string {
  return engineFor(config, directionsFor(ledger, number).override).kind;
}

/** The writer's pause that keeps this item's tasks from starting. */
export function pauseOn(
  board: Board,
  number: ItemNumber,
  engine = engineOf(board, number),
): Decision | undefined {
  const own = directionsFor(board.ledger, number).pause;
  if (stands(board, own)) return { reason: "issue-paused", detail: renderHalt("it", own) };
  return pauseOnEngine(board, engine);
}

/** The same, for work that belongs to no item. */
export function pauseOnEngine(board: Board, engine: string): Decision | undefined {
  for (const scope of [EVERYTHING, engine]) {
    const halt = steeringOf(board.ledger).pauses[scope];
    if (stands(board, halt)) return { reason: "paused", detail: renderHalt(nameOf(scope), halt) };
  }
  return undefined;
}

export function pauseWarnings(board: Board): string[] {
  return Object.entries(steeringOf(board.ledger).pauses)
    .filter(([, halt]) => stands(board, halt))
    .map(([scope, halt]) => `${renderHalt(nameOf(scope), halt)} \`repo-ai resume\` ends the pause.`);
}

export function pauseItem({ board, number }: Target, { until }: OrderOf<"pause">, { by }: Origin): Effect {
  const before = directionsFor(board.ledger, number).pause;
  const text = `#${number} is paused${renderUntil(until)}. A running task finishes, and no other starts.`;
  if (before && before.until === until) return already(text);
  return { response: done(text), directions: { pause: { by, until } } };
}

export function resumeItem({ board, number, held }: Target): Effect {
  if (stands(board, directionsFor(board.ledger, number).pause))
    return { response: done(`The pause of #${number} is over.`), directions: { pause: undefined } };
  const other = held ? "It is on hold, which `unhold` ends." : pauseOn(board, number)?.detail;
  return already(`#${number} has no pause of its own. ${other ?? ""}`.trim());
}

export function pauseBoard(
  { ledger }: Board,
  order: BoardOrder,
  by: string,
): { ledger: Ledger; response: Response } {
  const { engine: scope = EVERYTHING, until } = order;
  const { pauses } = steeringOf(ledger);
  const text = `Paused ${nameOf(scope)}${renderUntil(until)}. Running tasks finish, and no others start.`;
  if (pauses[scope] && pauses[scope].until === until) return { ledger, ...already(text) };
  return {
    ledger: withSteering(ledger, { pauses: { ...pauses, [scope]: { by, until } } }),
    response: done(text),
  };
}

/** Also ends the rest that an engine took by itself, as after a key has been replaced. */
export function resumeBoard(
  { ledger }: Board,
  { engine }: BoardOrder,
): { ledger: Ledger; response: Response } {
  const isLifted = (scope: string) => engine === undefined || scope === engine;
  const lift = <Value>(pauses: Record<string, Value>) =>
    Object.fromEntries(Object.entries(pauses).filter(([scope]) => !isLifted(scope)));
  const { pauses, items } = steeringOf(ledger);
  const left = [
    ...(engine && pauses[EVERYTHING] ? ["everything"] : []),
    ...Object.entries(items).flatMap(([number, { pause }]) => (pause ? [`#${number}`] : [])),
  ];
  const still = left.length > 0 ? ` Still paused: ${left.join(", ")}.` : "";
  if (!Object.keys({ ...pauses, ...ledger.pauses }).some(isLifted))
    return { ledger, ...already(`There was no such pause.${still}`) };
  return {
    ledger: withSteering({ ...ledger, pauses: lift(ledger.pauses) }, { pauses: lift(pauses) }),
    response: done(`Resumed ${nameOf(engine ?? EVERYTHING)}.${still}`),
  };
}
