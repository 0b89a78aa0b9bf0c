import type { ItemNumber, Millis, Sha } from "./basics.ts";
import type { Lineup } from "./contest.ts";

/** A writer's words for an issue's builders. */
export interface Message {
  id: string;
  by: string;
  at: Millis;
  /** Scanned and bounded. Absent when the words live in the comment that has this id. */
  body?: string;
  /** It finds fault with the work, so the fix uses a round. */
  sendsBack: boolean;
}

/** Takes the place of the config's choice. It names an engine, and can never define one. */
export interface Override {
  engine?: string;
  model?: string;
}

/** A writer's pause: no task starts, and running ones finish. */
export interface Halt {
  by: string;
  until?: Millis;
}

/** An issue or pull request that the loop can write to without reading it first. */
export interface Address {
  number: ItemNumber;
  id: string;
  isPull: boolean;
}

/** What writers have asked for one issue. It is apart from the job, because it may come before there is one. */
export interface Directions {
  /** When it last changed. */
  at: Millis;
  /** A writer asked for the work, which an `ai-ready` under the loop's login cannot show. */
  request?: { by: string; at: Millis; first: boolean; lineup?: Lineup };
  /** What the `holding` label cannot say. */
  hold?: { by: string; at: Millis; reason: string; until?: Millis; on: Address };
  pause?: Halt;
  override?: Override;
  messages?: Message[];
}

export type Errand =
  | { kind: "label"; label: string; added: boolean }
  | { kind: "reply"; body: string }
  | { kind: "update-branch"; head: Sha };

/** A write that an order calls for. It is recorded with the order, so that a crash cannot part the two. */
export interface Owed {
  id: string;
  item: ItemNumber;
  on: Address;
  at: Millis;
  errand: Errand;
}

export interface Steering {
  /** By the number that names the job. */
  items: Record<string, Directions>;
  /** By engine, or under `*` for everything. */
  pauses: Record<string, Halt>;
  /** When each `/ai` comment that has been acted on was written, by its id. */
  heard: Record<string, Millis>;
  owed: Owed[];
}
