import type { ItemNumber, Millis, Sha } from "./basics.ts";

/** A login. A bot's ends in `[bot]`; a deleted account is `null`. */
export type Actor = string | null;

export type MergeMethod = "squash" | "merge" | "rebase";

/** The newest run of one check, or one commit status. */
export interface Check {
  /** Differs between runs of the same check. */
  id: string;
  name: string;
  state: "pending" | "passed" | "failed";
  /** When it ended, else when it began. */
  at: Millis;
  url?: string;
  summary?: string;
  /** Only a GitHub Actions job has a log and can be re-run. */
  actions?: { run: number; job?: number; attempt: number };
}

/** The default branch's rulesets and classic protection, added up. */
export interface BranchRules {
  requiredChecks: string[];
  requiredApprovals: number;
  requiresResolvedThreads: boolean;
  mergeQueue: boolean;
  /** What both the repository and its rules allow, the preferred one first. */
  mergeMethods: MergeMethod[];
}

export interface Repository {
  id: string;
  /** `owner/name` */
  name: string;
  url: string;
  private?: true;
  /** The owner's login, when the owner is a person. */
  ownerUser?: string;
  /** The default branch. */
  base: { name: string; head: Sha; checks: Check[] };
  rules: BranchRules;
  /** The loop's labels that exist, in lower case. */
  labels: string[];
  /** Every publishing job waits for an environment's required reviewers. Read only for `autoMerge`. */
  releaseGated: boolean;
  /** The latest release, if it failed or waits for approval. */
  release?: { state: "failed" | "awaiting-approval"; workflow: string; since: Millis; url: string };
}

/** What the index knows of an open issue or pull request that has one of the loop's labels. */
export interface Entry {
  number: ItemNumber;
  id: string;
  title: string;
  author: Actor;
  createdAt: Millis;
  updatedAt: Millis;
  /** All of its labels, in lower case. */
  labels: string[];
}

export interface Comment {
  id: string;
  author: Actor;
  at: Millis;
  body: string;
}

export interface LabelEvent {
  id: string;
  actor: Actor;
  at: Millis;
  label: string;
  added: boolean;
}

/** What issues and pull requests share. Every list is whole, and oldest first. */
export interface Conversation extends Entry {
  body: string;
  assignees: string[];
  comments: Comment[];
  /** Changes to the labels that people give commands with. */
  labelEvents: LabelEvent[];
}

export interface Issue extends Conversation {
  state: "open" | "closed";
  /** A hash of the title and body. */
  textHash: string;
  /** Changes to the title or body after it was opened. */
  edits: { actor: Actor; at: Millis }[];
  /** Changes to labels that are not the loop's own, oldest first. */
  otherLabelEvents?: LabelEvent[];
  /** Native blockers: `#12`, or `owner/name#12` in another repository. */
  blockedBy: string[];
  /** The name of its organization's issue type, in lower case. */
  type?: string;
}

export interface Review extends Comment {
  state: "approved" | "changes-requested" | "commented" | "dismissed";
  commit: Sha | null;
}

export interface Thread {
  id: string;
  resolved: boolean;
  path: string;
  line: number | null;
  /** Submitted comments only, never those of a pending review. */
  comments: Comment[];
}

export interface Pull extends Conversation {
  state: "open" | "closed" | "merged";
  draft: boolean;
  fork: boolean;
  branch: string;
  head: Sha;
  base: string;
  /** `behind` and `blocked` come from the branch rules; `clean` includes failing optional checks. */
  mergeState: "unknown" | "conflicting" | "behind" | "blocked" | "clean";
  reviewDecision: "approved" | "changes-requested" | "required" | null;
  autoMergeArmed: boolean;
  inMergeQueue: boolean;
  /** Of this head. An Actions run that has no job yet appears as one pending check. */
  checks: Check[];
  /** Workflow runs of this head wait for a writer to approve them. */
  runsAwaitApproval: boolean;
  reviews: Review[];
  threads: Thread[];
}

/** A pull request whose head is a branch of this repository. */
export interface PullOfBranch {
  number: ItemNumber;
  state: Pull["state"];
  closedAt?: Millis;
}

/** A remote branch named like the loop's: `ai-<issue>-…`. */
export interface Branch {
  name: string;
  head: Sha;
  pulls: PullOfBranch[];
  /** A step of a route made its head, so the work on it may be unfinished. */
  fromRoute?: boolean;
}

/** `dropped` was closed without being done. `missing` does not exist, as far as the token can see. */
export type BlockerState = "open" | "done" | "dropped" | "missing";

/** An `/ai` comment among the latest of an item that changed lately, whether or not it is on the board. */
export interface RecentCommand {
  number: ItemNumber;
  onPull: boolean;
  id: string;
  author: Actor;
  at: Millis;
}
