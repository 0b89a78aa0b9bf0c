import type { FileDiff } from "../core/change/diff.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Check } from "../core/model/board.ts";
import type { Evidence } from "../core/model/evidence.ts";
import type { Verdict } from "../core/model/ledger.ts";
import type { Status } from "../core/model/plan.ts";
import type { Need } from "../core/seeing/attention.ts";
import type { Summary } from "../core/seeing/summary.ts";

// What the server sends and the page reads. The page has no Node types, so this imports only core.

export interface Failure {
  code: string;
  message: string;
  hint?: string;
}

export interface Agent {
  task: string;
  number: number;
  role: string;
  name: string;
  since: Millis;
  /** Its latest step. Known only of this dashboard's own tasks. */
  activity?: string;
}

export interface RepositoryView {
  name: string;
  /** It runs because the dashboard was started in its checkout, and so cannot be removed. */
  inCheckout?: boolean;
  state: "starting" | "running" | "broken";
  problem?: { message: string; hint?: string; retryAt?: Millis };
  url?: string;
  /** When it last ticked. */
  at?: Millis;
  warnings: string[];
  paused: boolean;
  /** The numbers of the items that wait on a person, in the order of `attention`. */
  needs: number[];
  agents: Agent[];
}

export interface ItemView extends Status {
  repository: string;
  labels: string[];
  priority?: string;
  endedAt?: Millis;
  need?: Pick<Need, "since" | "evidence" | "command" | "url">;
}

export interface Capacity {
  workers: {
    id: string;
    slots: number;
    takes: { roles?: string[]; engines?: string[]; repositories?: string[] };
    tasks: { id: string; repository: string; role: string }[];
  }[];
  quotas: { resource: "rest" | "graphql"; limit: number; left: number; resetsAt: Millis }[];
}

export type Entry =
  | { kind: "repository"; value: RepositoryView }
  | { kind: "item"; value: ItemView }
  | { kind: "capacity"; value: Capacity };

/** By key: an entry that is new or has changed, or `null` for one that is gone. A stream's first has them all. */
export interface Patch {
  now: Millis;
  entries: Record<string, Entry | null>;
}

export interface IssueView {
  spec?: string;
  branch?: string;
  head?: string;
  checks: Pick<Check, "name" | "state" | "url">[];
  verdicts: (Pick<Verdict, "id" | "role" | "verdict" | "summary" | "findings" | "commit"> & {
    current: boolean;
  })[];
  summary: Summary;
  evidence?: Evidence;
}

export interface LogLine {
  task: string;
  role: string;
  index: number;
  at: Millis;
  text: string;
}

export interface DiffView {
  files: (Pick<FileDiff, "path" | "hunks"> & {
    from?: string;
    added: number;
    removed: number;
    cut: boolean;
  })[];
  /** Files that did not fit. */
  more: number;
}

export interface SnapshotView {
  id: string;
  takenAt: Millis;
  keptUntil: Millis;
  cause?: string;
  /** Absent when it is damaged. */
  head?: string;
  message?: string;
}
