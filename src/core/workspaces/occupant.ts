import type { Millis } from "../model/basics.ts";

/** Who is using a workspace. */
export interface Occupant {
  by: "agent" | "person" | "command";
  since: Millis;
}

const DOINGS: Record<Occupant["by"], string> = {
  agent: "an agent is mid-turn",
  person: "a person is attached",
  command: "another command is changing it",
};

export function renderOccupant({ by }: Occupant): string {
  return DOINGS[by];
}

/** Claims keep agents apart, and two reviewers work at once. */
export function excludes(a: Occupant["by"], b: Occupant["by"]): boolean {
  return a !== "agent" || b !== "agent";
}
