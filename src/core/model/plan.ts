import type { Reason } from "../reasons.ts";
import type { ItemNumber, Millis, Role, Sha, Usage } from "./basics.ts";
import type { Comparison } from "./contest.ts";
import type { ClaimTerms, Job, Verdict } from "./ledger.ts";
import type { RouteStatus } from "./route.ts";
import type { Task } from "./task.ts";
import type { Write } from "./write.ts";

/** Where one item on the board stands. */
export interface Status {
  number: ItemNumber;
  title: string;
  reason: Reason;
  /** The particulars: a blocker's number, a check's name, an agent's question. */
  detail?: string;
  pull?: ItemNumber;
  /** What a person should read before merging. */
  notes?: string[];
  /** Whose turn it is, when it is a person's. */
  person?: string;
  agent?: string;
  spend?: Usage;
  /** Absent for the shipped `change` route. */
  route?: RouteStatus;
  /** When it has, or has had, several attempts. */
  comparison?: Comparison;
}

/** A task that is ready to be claimed. */
export interface Start {
  task: Omit<Task, "id">;
  terms: ClaimTerms;
  /** Their access is read just before the claim, and only then are all trusted remarks in the task. */
  speakers: string[];
  /** For a pickup: the job, which enters the ledger only together with its first claim. */
  job?: Job;
}

/** What a tick looked for and did not find in its snapshot. */
export interface Gaps {
  issues: ItemNumber[];
  /** Issues that may be picked up. Their blockers can change unnoticed, so no cache may answer for them. */
  candidates: ItemNumber[];
  pulls: ItemNumber[];
  blockers: string[];
  writers: string[];
  changes: { number: ItemNumber; head: Sha; base: string; previousHead?: Sha }[];
  workspaces: string[];
  conflicts?: { number: ItemNumber; head: Sha; base: string }[];
}

export interface PullTask {
  number: ItemNumber;
  pull: ItemNumber;
  role: Role;
  head: Sha;
}

export interface PullStep {
  number: ItemNumber;
  pull: ItemNumber;
  head: Sha;
}

export interface Reap {
  number: ItemNumber;
  claim: string;
  role: Role;
  agent: string;
  cause: "silent" | "orphaned";
  next: "retry" | "block";
}

/** The work list, for people and scripts. It repeats what `jobs`, `starts` and `writes` say. */
export interface WorkList {
  pickups: { number: ItemNumber; title: string; branch: string }[];
  skippedPickups: { number: ItemNumber; reason: Reason; detail?: string }[];
  reviews: PullTask[];
  fixes: PullTask[];
  /** Verdicts still to be posted. */
  verdicts: (PullTask & { verdict: Verdict["verdict"] })[];
  /** Items that are about to become a person's turn. */
  handoffs: Pick<Status, "number" | "pull" | "reason" | "person">[];
  merges: PullStep[];
  branchUpdates: PullStep[];
  dependabotRecreate: PullStep[];
  reaps: Reap[];
  /** Workspaces on this machine to save and remove. */
  cleanups: { workspace: string; number?: ItemNumber }[];
}

export interface Plan extends WorkList {
  version: 1;
  /** `owner/name` */
  repository: string;
  at: Millis;
  items: Status[];
  /** Tasks that are running, on any machine. */
  agents: number;
  /** Jobs to record in the ledger, before anything is written. */
  jobs: Job[];
  starts: Start[];
  writes: Write[];
  /** What holds for the whole board and needs saying. */
  warnings: string[];
  gaps: Gaps;
  /** Heads whose checks can change the plan, the most urgent first. */
  watch: Sha[];
  /** When the passing of time alone will change the plan. */
  wakeAt?: Millis;
  /** Something is about to change that no poll would notice, so look again soon. */
  unsettled: boolean;
}

/** What people are shown of a plan. */
export type Overview = Pick<Plan, "repository" | "agents" | "warnings" | "items">;
