import type { ObjectStore, Sha } from "../git/object-store.ts";
import type { RefStore } from "../git/ref-store.ts";
import type { Hub } from "./hub.ts";

/** `kind` is the GraphQL type name. Ids rise with time, across all kinds. */
export type Node<Kind extends string = string> = Readonly<{
  kind: Kind;
  id: number;
  nodeId: string;
  createdAt: number;
}>;

/** A bot's login is stored in its REST form, `name[bot]`. */
export type Account = Node<"User" | "Bot" | "Organization"> & { login: string; deleted: boolean };

export type Role = "none" | "read" | "triage" | "write" | "maintain" | "admin";
export type Scope =
  | "actions"
  | "administration"
  | "checks"
  | "contents"
  | "issues"
  | "pull_requests"
  | "statuses"
  | "vulnerability_alerts"
  | "workflows";
export type Permissions = Partial<Record<Scope, "read" | "write">>;

/** An account acting through a token. It may do what both its role and the token allow. */
export type Actor = {
  account: Account;
  via: "personal" | "installation" | "actions";
  permissions: Permissions;
  expiresAt?: number;
  /** The names of the only repositories that an installation token is good for. */
  repositories?: string[];
};

export type App = Node<"App"> & {
  slug: string;
  bot: Account;
  installationId: number;
  permissions: Permissions;
  publicKey?: string;
};

export type MergeMethod = "merge" | "squash" | "rebase";

export type Settings = {
  private: boolean;
  defaultBranch: string;
  mergeMethods: MergeMethod[];
  deleteBranchOnMerge: boolean;
  allowAutoMerge: boolean;
  closingKeywords: boolean;
  actionsCanOpenPulls: boolean;
};

export type Rules = {
  /** A ruleset's. */
  name?: string;
  /** A branch name or glob. */
  branch: string;
  requirePullRequest: boolean;
  requiredApprovals: number;
  dismissStaleReviews: boolean;
  requireThreadResolution: boolean;
  requiredChecks: string[];
  /** The branch must be up to date with its base. */
  strict: boolean;
  linearHistory: boolean;
  allowForcePushes: boolean;
  allowDeletions: boolean;
  restrictCreations: boolean;
  adminsBypass: boolean;
  mergeMethods?: MergeMethod[];
  mergeQueue?: MergeMethod;
};
export type Protection = Node<"RepositoryRuleset" | "BranchProtectionRule"> & Rules;

export type Environment = Node<"Environment"> & { name: string; reviewers: Account[]; waitMinutes: number };

export type Alert = Node<"RepositoryVulnerabilityAlert"> & {
  dependency: string;
  severity: "low" | "medium" | "high" | "critical";
  state: "open" | "fixed";
};

export type Repository = Node<"Repository"> & {
  hub: Hub;
  owner: Account;
  name: string;
  parent?: Repository;
  settings: Settings;
  roles: Map<Account, Role>;
  objects: ObjectStore;
  refs: RefStore;
  pushedAt: number;
  /** Keyed by lower-case name. */
  labels: Map<string, Label>;
  items: Map<number, Item>;
  openPulls: Set<Pull>;
  /** By branch name, including forks' branches. */
  pullsByHead: Map<string, Pull[]>;
  protections: Protection[];
  environments: Environment[];
  /** Undefined while Dependabot alerts are off. */
  alerts?: Alert[];
  mergeQueue: QueueEntry[];
  statuses: Map<Sha, Status[]>;
  suites: Map<Sha, CheckSuite[]>;
};

export type Label = Node<"Label"> & { repo: Repository; name: string; color: string; description?: string };

/** Each edit holds the whole text as it was afterwards; the first one is the original. */
export type Edit = Node<"UserContentEdit"> & { editor: Account; editedAt: number; body: string };
export type Writing = {
  repo: Repository;
  author: Account;
  body: string;
  edits: Edit[];
  updatedAt: number;
  /** Lists leave it out until then. */
  visibleAt: number;
};

export type StateReason = "completed" | "not_planned" | "duplicate" | "reopened";

export type ItemFields = Writing & {
  number: number;
  title: string;
  state: "open" | "closed";
  closedAt?: number;
  labels: Label[];
  assignees: Account[];
  comments: Comment[];
  events: ItemEvent[];
};

export type Issue = Node<"Issue"> &
  ItemFields & {
    stateReason?: StateReason;
    /** The name of an organization's issue type. */
    type?: string;
    blockedBy: Issue[];
    blocking: Issue[];
    parent?: Issue;
    subIssues: Issue[];
  };

export type Pull = Node<"PullRequest"> &
  ItemFields & {
    draft: boolean;
    headRepo: Repository;
    head: string;
    headSha: Sha;
    base: string;
    /** The base's tip when the head last moved. Like GitHub's, it does not follow the base. */
    baseSha: Sha;
    merge?: { sha: Sha; by: Account };
    autoMerge?: { by: Actor; method: MergeMethod; enabledAt: number };
    mergeabilityAsked?: { commits: string; at: number; request: number };
    requestedReviewers: Account[];
    reviews: Review[];
    threads: Thread[];
  };

export type Item = Issue | Pull;

export type Comment = Node<"IssueComment"> & Writing & { item: Item };

export const eventKinds = [
  "AddedToMergeQueueEvent",
  "AssignedEvent",
  "AutoMergeDisabledEvent",
  "AutoMergeEnabledEvent",
  "ClosedEvent",
  "ConvertToDraftEvent",
  "HeadRefDeletedEvent",
  "HeadRefForcePushedEvent",
  "LabeledEvent",
  "MergedEvent",
  "ReadyForReviewEvent",
  "RemovedFromMergeQueueEvent",
  "RenamedTitleEvent",
  "ReopenedEvent",
  "ReviewRequestedEvent",
  "UnassignedEvent",
  "UnlabeledEvent",
] as const;

export type EventDetails = {
  label?: Label;
  /** Who was assigned, or asked for a review. */
  subject?: Account;
  rename?: { from: string; to: string };
  stateReason?: StateReason;
  closer?: Pull;
  sha?: Sha;
  reason?: string;
};
export type ItemEvent = Node<(typeof eventKinds)[number]> &
  EventDetails & { item: Item; actor: Account; indexedAt: number };

export type Review = Node<"PullRequestReview"> &
  Writing & {
    pull: Pull;
    sha: Sha;
    state: "PENDING" | "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED";
    comments: ReviewComment[];
  };

export type Thread = Node<"PullRequestReviewThread"> & {
  pull: Pull;
  sha: Sha;
  path: string;
  /** Absent for a comment on the whole file. */
  line?: number;
  startLine?: number;
  side: "LEFT" | "RIGHT";
  diffHunk: string;
  resolvedBy?: Account;
  comments: ReviewComment[];
};

export type ReviewComment = Node<"PullRequestReviewComment"> & Writing & { thread: Thread; review: Review };

export type QueueEntry = Node<"MergeQueueEntry"> & { pull: Pull; by: Actor };

export type Status = Node<"StatusContext"> & {
  repo: Repository;
  sha: Sha;
  creator: Account;
  context: string;
  state: "error" | "failure" | "pending" | "success";
  description?: string;
  targetUrl?: string;
};

export type CheckStatus = "queued" | "in_progress" | "completed" | "waiting";
export type Conclusion =
  | "action_required"
  | "cancelled"
  | "failure"
  | "neutral"
  | "skipped"
  | "startup_failure"
  | "success"
  | "timed_out";

export type CheckSuite = Node<"CheckSuite"> & {
  repo: Repository;
  sha: Sha;
  app: App;
  runs: CheckRun[];
  awaitsApproval: boolean;
  /** How a run ended that never had a job. */
  endedEmpty?: Conclusion;
  workflowRun?: WorkflowRun;
};

export type WorkflowRun = Node<"WorkflowRun"> & {
  suite: CheckSuite;
  workflow: string;
  event: string;
  branch?: string;
  attempt: number;
};

/** An Actions job shares its id with its check run. */
export type CheckRun = Node<"CheckRun"> & {
  suite: CheckSuite;
  name: string;
  status: CheckStatus;
  conclusion?: Conclusion;
  completedAt?: number;
  detailsUrl?: string;
  title?: string;
  summary?: string;
  text?: string;
  log?: string;
};
