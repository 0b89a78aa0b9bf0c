import type { Millis } from "../model/basics.ts";
import type { Job } from "../model/ledger.ts";
import { REASONS } from "../reasons.ts";
import { plural } from "../text.ts";
import { DAY } from "../time.ts";
import { type Occupant, renderOccupant } from "./occupant.ts";

export interface AgentState {
  state: "working" | "needs-input" | "idle";
  since: Millis;
  detail?: string;
}

interface Signs {
  occupant?: Occupant;
  job?: Job;
  /** Of an agent that has no issue. */
  question?: string;
  /** Why its issue is on hold. */
  hold?: string;
  stopped: boolean;
  usedAt: Millis;
}

export function agentStateOf({ occupant, job, question, hold, stopped, usedAt }: Signs): AgentState {
  if (occupant?.by === "agent") return { state: "working", since: occupant.since };
  if (occupant?.by === "person")
    return { state: "idle", since: occupant.since, detail: renderOccupant(occupant) };
  if (job?.stop) {
    const { at, reason, detail } = job.stop;
    return { state: "needs-input", since: at, detail: reason === "question" ? detail : REASONS[reason].text };
  }
  if (question !== undefined) return { state: "needs-input", since: usedAt, detail: question };
  return {
    state: "idle",
    since: usedAt,
    detail: hold ? `on hold: ${hold}` : stopped ? "stopped" : undefined,
  };
}

/** Once for each spell of disuse. Disuse never removes anything. */
export function isNewlyUnused(usedAt: Millis, pointedOutAt: Millis | undefined, now: Millis): boolean {
  return now - usedAt >= DAY && (pointedOutAt ?? 0) <= usedAt;
}

/** What exists only in a workspace. */
export interface Unpublished {
  uncommitted: string[];
  unpushed: number;
}

/** `2 uncommitted files and 1 unpushed commit`, or nothing. */
export function renderUnpublished({ uncommitted, unpushed }: Unpublished): string | undefined {
  const parts = [
    uncommitted.length > 0 && plural(uncommitted.length, "uncommitted file"),
    unpushed > 0 && plural(unpushed, "unpushed commit"),
  ];
  return parts.filter(Boolean).join(" and ") || undefined;
}
