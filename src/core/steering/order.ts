import type { ItemNumber, Millis } from "../model/basics.ts";
import type { Lineup } from "../model/contest.ts";

/** An order about one issue. `number` may also be its pull request's, or that of one without an issue. */
export type ItemOrder = { number: ItemNumber } & (
  | { verb: "start" | "retry" | "review" | "sync" | "unhold" | "resume" }
  | { verb: "hold"; reason: string; until?: Millis }
  | { verb: "pause"; until?: Millis }
  | { verb: "send-back"; message: string }
  | { verb: "message"; message: string; now?: boolean }
  /** With neither, it goes back to the config's. */
  | { verb: "override"; engine?: string; model?: string }
  | { verb: "landable" | "land"; acceptNotes?: boolean }
  | ({ verb: "fork" } & Lineup)
  | ({ verb: "fork"; message: string } & Lineup)
  | { verb: "pick"; attempt?: number }
);

/** An order about one step of an issue's route: `<step>`, or `<step>/<part>`. */
export type StepOrder = { number: ItemNumber; step: string } & (
  | { verb: "step-retry" | "step-skip" | "step-reopen" }
  | { verb: "step-block"; reason: string }
  | { verb: "step-complete"; summary: string }
  /** With none of them, it goes back to the route's and the config's choice. */
  | { verb: "step-reassign"; role?: string; engine?: string; model?: string; person?: string }
);

/** An order about one engine, or else about everything. */
export interface BoardOrder {
  verb: "pause" | "resume";
  number?: undefined;
  engine?: string;
  until?: Millis;
}

/** Everything that a writer can tell the loop, from the terminal and in a comment alike. */
export type Order = ItemOrder | StepOrder | BoardOrder;

export type Verb = Order["verb"];

export interface Condition {
  name: string;
  met: boolean;
  detail?: string;
}

/** What came of an order. `already`: it was so before. */
export interface Response {
  state: "done" | "already" | "refused";
  text: string;
  /** For a refusal: what to do instead. */
  hint?: string;
  /** For a refusal: the fault is in the order itself, not in the state of the board. */
  misuse?: boolean;
  checklist?: Condition[];
  /** For `sync`: the files that conflict. */
  conflicts?: string[];
}
