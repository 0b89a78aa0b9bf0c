import type { Millis, Sha } from "../../core/model/basics.ts";
import type { Config } from "../../core/model/config.ts";
import type { Takes } from "../../core/model/snapshot.ts";
import type { Task } from "../../core/model/task.ts";

/** Raised whenever a worker and a dashboard of different versions could misread each other. */
export const PROTOCOL = 3;

/** A worker's sign of life. `instance` tells apart two processes of one name. */
export interface Hello {
  protocol: number;
  instance: string;
  id: string;
  slots: number;
  takes: Takes;
}

export interface Welcome {
  queue: string;
  /** How long a worker may be silent before its task is another's. */
  stall: Millis;
}

/** All that Redis holds of a task: a hint that the dashboard may have one of this id. */
export interface Hint {
  task: string;
}

/** A task as one worker is given it. */
export interface Consignment {
  /** Opens this task's routes, until it ends or another worker takes it over. */
  pass: string;
  task: Task;
  config: Config;
  instructions: string;
  /** The repository is not trusted with the host's credentials. */
  guest?: boolean;
  /** The head of the default branch. */
  trusted: Sha;
  /** The unfinished work to go on from. */
  save?: Sha;
}

export interface Progress {
  /** The entries of the worker's log whose numbers are above `after`, up to `upTo`. */
  log: string[];
  after: number;
  upTo: number;
  activity: string[];
}

export interface Heard {
  stop: boolean;
  /** The number of the last entry that the dashboard has. A new dashboard has none. */
  logged: number;
}

/** Of the lines in one `Progress`. */
export const ACTIVITY_KEPT = 50;

/** How often each side is heard from. */
export const pulseOf = (stall: Millis): Millis => stall / 15;

export function isHello(value: unknown): value is Hello {
  const { instance, id, slots, takes }: Partial<Hello> = Object(value);
  const lists = typeof takes === "object" && takes !== null && Object.values(takes).every(isTexts);
  return isName(instance) && isName(id) && Number.isSafeInteger(slots) && Number(slots) >= 0 && lists;
}

export function isProgress(value: unknown): value is Progress {
  const { log, after, upTo, activity }: Partial<Progress> = Object(value);
  return isTexts(log) && isTexts(activity) && [after, upTo].every(Number.isSafeInteger);
}

export function isName(value: unknown): value is string {
  return typeof value === "string" && /^\w[\w.-]{0,79}$/.test(value);
}

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((text) => typeof text === "string");
}
