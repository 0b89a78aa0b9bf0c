import type { ReviewerAnswer } from "./answer.ts";
import type { Change, ItemNumber, Millis, Owner, ReviewerRole, Role, Sha, Usage } from "./basics.ts";
import type { Comparison, Contest } from "./contest.ts";
import type { Evidence } from "./evidence.ts";
import type { Happening, Moment, Tally } from "./history.ts";
import type { Handoff, RouteProgress, Scope } from "./route.ts";
import type { Override, Steering } from "./steering.ts";
import type { StepOrders } from "./step-orders.ts";

/** What a builder was told, and so what its work answers. */
export interface Coverage {
  textHash?: string;
  feedback: string[];
  messages?: string[];
}

export interface ClaimTerms {
  role: Role;
  /** The base branch's name. */
  base: string;
  /** The published head that the task starts from. */
  head?: Sha;
  reservedUsd: number;
  /** The cap that set `reservedUsd`. */
  limit: "task" | "issue" | "day";
  covers: Coverage;
  /** Whether a fix answers findings, CI or feedback, and not only an edit to the issue. */
  usesRound: boolean;
  override?: Override;
  /** The record in the job's route that its result fills. */
  step?: string;
  /** The files that its commit may change. */
  scope?: Scope;
  /** Absent for the job's own. */
  workspace?: string;
  /** The attempt that its result belongs to. Such a result is never published. */
  attempt?: number;
}

export interface Claim extends ClaimTerms {
  id: string;
  owner: Owner;
  startedAt: Millis;
  deadline: Millis;
}

export interface PlacedFinding {
  message: string;
  path?: string;
  line?: number;
  severity?: string;
  /** The line is part of the diff, so GitHub will take a comment on it. */
  inline: boolean;
}

export interface Suggestion {
  title: string;
  body: string;
}

/** A reviewer's answer, bounded and made safe to post. */
export interface Assessment {
  verdict: ReviewerAnswer["verdict"];
  summary: string;
  findings: PlacedFinding[];
  followUps: Suggestion[];
}

export interface Verdict extends Omit<Assessment, "followUps"> {
  /** The id of the claim that produced it. */
  id: string;
  role: ReviewerRole;
  agent: string;
  /** The commit that the reviewer read. */
  commit: Sha;
  /** That commit, or a base merge of it with the same diff. Absent once the diff has changed. */
  holdsFor?: Sha;
}

/** Why a task's work goes to a person. */
export type TaskStopReason =
  | "question"
  | "agent-blocked"
  | "no-change"
  | "check-failed"
  | "check-cannot-run"
  | "install-failed"
  | "task-budget"
  | "task-timeout"
  | "secret-found"
  | "unpublishable"
  | "push-refused"
  | "workflow-approval";

export type StopReason =
  | TaskStopReason
  | "attempts-spent"
  | "rounds-spent"
  | "conflicts-persist"
  | "issue-budget"
  | "pull-refused"
  | "step-approval"
  | "step-refused"
  | "step-blocked"
  | "step-assigned"
  | "dependabot-findings";

/** A commit that a builder made, with the words for its pull request. */
export interface Work {
  commit: Sha;
  summary: string;
  title: string;
  body: string;
  /** `checkCommand` failed on it, as it does on the base. */
  checkExcused?: boolean;
  evidence?: Evidence;
  /** When it is a step of a route. */
  handoff?: Handoff;
  /** The files that it changes, of a test that the loop has seen fail. */
  retouched?: string[];
}

/** A label change by the loop itself, which must not be taken for a person's command. */
export interface Echo {
  on: ItemNumber;
  label: string;
  added: boolean;
  login: string;
  /** When it was first and last attempted. */
  first: Millis;
  last: Millis;
}

/** The loop's work on one issue, or on one pull request that it was asked to review. */
export interface Job {
  number: ItemNumber;
  origin: "issue" | "pull" | "dependabot";
  branch: string;
  /** The writer who asked for it. */
  requestedBy: string;
  /** How often a person has started it again. Each start may repeat the writes that happen only once. */
  restarts: number;
  /** A hash of the issue text that the last builder was given. */
  textHash?: string;
  /** Files that the issue names. */
  paths: string[];
  /** Absent for the shipped `change` route, whose one step is done once there is a proposal. */
  route?: RouteProgress;
  /** By `<step>`, or by `<step>/<part>`. */
  stepOrders?: Record<string, StepOrders>;
  /** Called in by its route, paths or areas. They stay until a writer starts the job again. */
  reviewers?: ReviewerRole[];
  /** Several attempts that are planned or under way. */
  contest?: Contest;
  /** What the last ones came to. */
  compared?: Comparison;
  /** The picked attempt's, which has taken the place of the job's own. */
  workspace?: string;
  /** Pushed work whose pull request is still to be opened. */
  proposal?: { title: string; body: string };
  pull?: ItemNumber;
  change?: Change;
  /** When `change.head` became the head. */
  headSince?: Millis;
  /** Recent earlier heads: a read that shows one of them is lagging. */
  formerHeads: Sha[];
  claims: Claim[];
  /** Claims that ended without a result. Their money stays reserved until a late one settles it. */
  lapsed: { id: string; reservedUsd: number; at: Millis; attempt?: number }[];
  /** Oldest first: each reviewer's latest, and any that is still to be posted. */
  verdicts: Verdict[];
  suggestions: Suggestion[];
  /** Comments, reviews and label events that a fixer has still to answer, and when each was first read. */
  feedback: { id: string; at: Millis }[];
  /** Ids of the commands, feedback and messages already consumed. */
  seen: string[];
  echoes: Echo[];
  /** Tasks in a row that failed, and the last one's words. */
  attempts: number;
  lastFailure?: string;
  /** How often a loop has died while running one of its tasks. */
  crashes?: number;
  rounds: number;
  conflictRounds: number;
  /** `checkCommand` failed on this head's work, as it did on the base. */
  checkExcused?: boolean;
  /** Of the last commit that a builder made. */
  evidence?: Evidence;
  /** This head failed a check while the base failed it too. */
  redBase?: Sha;
  /** Since when this head's failure has waited for the base's own checks to finish. */
  baseAwaitedSince?: Millis;
  /** The last request to Dependabot, and how many there have been. */
  recreate?: { head: Sha; at: Millis; count: number };
  /** Work that changes workflows, kept off the remote until a writer approves `hash`. */
  withheld?: { work: Work; hash: string; covers: Coverage; approved: boolean };
  /** A writer has ordered this head merged. */
  landing?: { head: Sha; until: Millis };
  /** Trouble that is not the job's fault. */
  postponed?: { until: Millis; count: number; detail: string };
  stop?: { reason: StopReason; detail: string; at: Millis };
  end?: { how: "merged" | "closed" | "cancelled" | "completed"; at: Millis; tidied: boolean };
  /** Everything spent on it. */
  spend: Usage;
  /** What had been spent when a person last gave it a fresh budget. */
  spendBefore: { usd: number; unpricedTokens: number };
  /** The agent that last acted. */
  agent?: string;
  /** Oldest first, and bounded. Of finished jobs, only the latest keep theirs. */
  history?: Moment[];
  /** What the next swap moves into `history`. Never stored. */
  news?: Happening[];
}

/** What became of a write that must happen only once. `unsure` may have landed. */
export interface Receipt {
  state: "done" | "refused" | "unsure";
  at: Millis;
  /** The number of the issue or pull request that it made. */
  number?: ItemNumber;
  detail?: string;
}

export interface Pause {
  cause: "usage-limit" | "rejected-key" | "outage";
  until: Millis;
  detail: string;
}

/** What labels cannot hold. It lives at `refs/ai-loop/ledger` on the remote. */
export interface Ledger {
  version: 1 | 2;
  /** Ids of the latest swaps, by which a loop learns that a push it saw fail had landed. */
  swaps: string[];
  /** The right to write to GitHub. */
  lease?: { owner: Owner; until: Millis };
  /** The logins that loops have written under. */
  logins: string[];
  /** By issue number, or by pull request number when there is no issue. */
  jobs: Record<string, Job>;
  /** By `<item number>:<what>`. */
  receipts: Record<string, Receipt>;
  /** Dollars charged on one UTC day, counted in days since 1970. */
  today: { day: number; usd: number };
  /** By engine. */
  pauses: Record<string, Pause>;
  /** What writers have ordered. */
  steering?: Steering;
  /** The id of the latest moment in any job's history. */
  moments?: number;
  /** By hook: the id of the last moment that a loop has run it for. */
  announced?: Record<string, number>;
  /** By issue that has no job: the reason for which the `needs-person` hook has been run. */
  announcedWaits?: Record<string, string>;
  /** By UTC day, counted in days since 1970. */
  days?: Record<string, Tally>;
}
