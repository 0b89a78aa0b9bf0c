import type { Change, Millis, ReviewerRole, Sha, Usage } from "./basics.ts";
import type { CheckRecord } from "./evidence.ts";
import type { Coverage, StopReason, Suggestion, Verdict, Work } from "./ledger.ts";
import type { Override } from "./steering.ts";

export interface Allowance {
  usd: number;
  /** Of engines that report no price. */
  outputTokens: number;
}

export interface DiffSize {
  files: number;
  added: number;
  removed: number;
}

/** What is asked for, before there may be a job to hold it. */
export interface Lineup {
  /**
   * One for each attempt. An empty one leaves the choice as it is for any task.
   * @minItems 1 @maxItems 10
   */
  engines: Override[];
  /** A scanned snapshot on the remote, whose files every attempt starts with. */
  seed?: Sha;
}

/** One of several attempts at the same task. What it shares with `Job` means the same, of its own commit and tasks. */
export interface Entrant {
  /** Never used twice for one issue, since it names a workspace. */
  id: number;
  override?: Override;
  spend: Usage;
  /** What `spend` may reach. */
  allowance?: Allowance;
  /** Checked, scanned and on the remote, but on no branch. */
  built?: { work: Work; covers: Coverage; size?: DiffSize };
  change?: Change;
  reviewers?: ReviewerRole[];
  verdicts: Verdict[];
  suggestions: Suggestion[];
  attempts: number;
  lastFailure?: string;
  postponed?: { until: Millis; count: number; detail: string };
  stop?: { reason: StopReason; detail: string; at: Millis };
  withheld?: { work: Work; hash: string; covers: Coverage; approved: boolean };
  agent?: string;
}

export interface Choice {
  id: number;
  /** Absent when the ranking chose. */
  by?: string;
}

/** Several attempts, of which one is to be published. */
export interface Contest {
  /** @maxItems 10 */
  entrants: Entrant[];
  /** Whether the ranking picks, or a writer does. */
  unattended: boolean;
  seed?: Sha;
  /** The published head and the step that it is about. Absent until the route has got there. */
  begun?: { head?: Sha; step?: string };
  picked?: Choice;
}

/** One attempt, for people. */
export interface Placing {
  id: number;
  workspace: string;
  state: "waiting" | "working" | "in-review" | "finished" | "stopped" | "picked" | "passed-over";
  /** Its place in the ranking, from 1. Absent when it has nothing to publish. */
  rank?: number;
  engine?: string;
  commit?: Sha;
  /** `none`: no check is configured. */
  check?: "passed" | "excused" | "failed" | "none";
  checks?: CheckRecord[];
  verdicts: (Pick<Verdict, "role" | "verdict"> & { findings: number })[];
  size?: DiffSize;
  spend: Usage;
  stop?: StopReason;
  /** The start of its summary, or of what stopped it. */
  summary?: string;
}

export interface Comparison {
  attempts: Placing[];
  picked?: Choice;
  endedAt?: Millis;
}
