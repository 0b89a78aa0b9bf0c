import type { ItemNumber, Millis, Role, Sha, Usage } from "./basics.ts";
import type { Check } from "./board.ts";
import type { Evidence } from "./evidence.ts";
import type { Assessment, Pause, PlacedFinding, TaskStopReason, Work } from "./ledger.ts";
import type { Handed, Handoff, RoleContract, TaskStep } from "./route.ts";
import type { Override } from "./steering.ts";

/** Words of a writer or a trusted bot, with hidden content removed. */
export interface Remark {
  author: string;
  body: string;
  path?: string;
  line?: number;
}

/** One claimed piece of work for one agent. Its instructions were written or approved by a writer. */
export interface Task {
  version: 1;
  /** The claim's id. */
  id: string;
  role: Role;
  /** The role as the repository defines it. Absent for one that is used as shipped. */
  contract?: RoleContract;
  step?: TaskStep;
  /** From the route's earlier steps. Agents wrote them, so they are data. */
  handoffs?: Handed[];
  /** `owner/name` */
  repository: string;
  /** The issue, or the pull request itself when there is none. `number` names the job. */
  issue: { number: ItemNumber; title: string; body: string };
  pull?: ItemNumber;
  /** The work branch on the remote. */
  branch: string;
  base: string;
  /** The name of the worktree's folder. */
  workspace: string;
  /** The published commit to start from. Without one, work starts from the freshly fetched base. */
  head?: Sha;
  /** For an attempt: a snapshot on the remote, of which its workspace is made. */
  seed?: Sha;
  /** The discussion on the issue and the pull request. */
  remarks: Remark[];
  /** For a builder: what people asked for. */
  feedback: Remark[];
  /** For a fixer: what reviewers asked for. For a reviewer: what it found last round. */
  findings: PlacedFinding[];
  /** For a fixer. */
  failedChecks: Check[];
  /** For a fixer: a writer changed the issue after the work began. */
  issueEdited: boolean;
  /** For a reviewer: the commit that it read last round. */
  lastReviewed?: Sha;
  /** What the loop saw of the last commit that a builder made. */
  evidence?: Evidence;
  /** Work that a writer has approved since it was withheld. If this machine has it, no agent is needed. */
  approvedWork?: Work;
  /** The engine and model, where they are not the config's own. */
  override?: Override;
  budget: { usd: number; outputTokens: number; minutes: number };
  /** What the engine is told. The task runner adds it. */
  prompt?: string;
}

export type Outcome =
  | { kind: "built"; work: Work }
  | ({ kind: "reviewed" } & Assessment)
  | { kind: "reported"; handoff: Handoff }
  /** A person is needed. */
  | { kind: "stopped"; reason: TaskStopReason; detail: string }
  /** The agent crashed or answered nonsense. Uses an attempt. */
  | { kind: "failed"; detail: string }
  /** Trouble that is not the issue's fault. With `pause`, the whole engine rests. */
  | {
      kind: "postponed";
      detail: string;
      pause?: { cause: Pause["cause"]; until?: Millis };
      /** The trouble may never clear by itself. After a few tries, the job stops for this reason. */
      ifItLasts?: "install-failed";
    }
  /** Interrupted, with its work kept. */
  | { kind: "released" };

/** What running a task came to. */
export interface Result {
  version: 1;
  /** The task's id. */
  task: string;
  number: ItemNumber;
  usage: Usage;
  /** How many of a fleet's workers had the task and never said what they spent. Only the dashboard sets it. */
  lostRuns?: number;
  outcome: Outcome;
}
