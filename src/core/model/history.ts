import type { Reason } from "../reasons.ts";
import type { ItemNumber, Millis, Role } from "./basics.ts";

export type Happening =
  | { kind: "picked-up"; by: string }
  | { kind: "task-started"; task: string; role: Role }
  | {
      kind: "task-ended";
      task: string;
      role: Role;
      /** The engine's name, when no model is configured. */
      model: string;
      /** A verdict, a stop's reason, or `built`, `reported`, `failed`, `postponed`, `released` or `late`. */
      outcome: string;
      usd: number;
      outputTokens: number;
    }
  /** Its claim ended without a result. */
  | { kind: "task-lapsed"; task: string; role: Role }
  | { kind: "pull-opened"; pull: ItemNumber }
  /** It became a person's turn. */
  | { kind: "handed-over"; reason: Reason }
  | { kind: "stepped-in"; how: string; by?: string }
  | { kind: "ended"; how: "merged" | "closed" | "cancelled" | "completed" };

/** One entry in a job's history. It holds no text of an agent's. */
export type Moment = Happening & {
  /** Its place among all of the ledger's moments. */
  id: number;
  at: Millis;
};

export interface Spending {
  role: Role;
  model: string;
  tasks: number;
  usd: number;
  outputTokens: number;
}

/** What one UTC day came to. It outlives the jobs that it counts. */
export interface Tally {
  pickedUp: number;
  closed: number;
  cancelled: number;
  steppedIn: number;
  /** For each merge, the minutes since its pickup. */
  leadMinutes: number[];
  /** Merges, and of those: the ones that needed no fixer, the ones that needed no person, and their fix rounds. */
  merged: number;
  firstPass: number;
  unaided: number;
  rounds: number;
  spending: Spending[];
}
