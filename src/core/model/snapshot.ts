import type { Change, ItemNumber, Millis } from "./basics.ts";
import type {
  BlockerState,
  Branch,
  Entry,
  Issue,
  Pull,
  PullOfBranch,
  RecentCommand,
  Repository,
} from "./board.ts";
import type { FinishedStory } from "./card.ts";
import type { Config } from "./config.ts";
import type { Ledger } from "./ledger.ts";
import type { Catalogue } from "./route.ts";
import type { Timetable } from "./schedule.ts";

/** A worktree in the loop's folder on this machine. */
export interface Workspace {
  name: string;
  createdAt: Millis;
  /** A person made or kept it, so only they remove it. */
  permanent?: boolean;
  /** When a temporary one may be removed. */
  expiresAt?: Millis;
  /** Read only for a workspace that belongs to no job. */
  pulls?: PullOfBranch[];
}

/** Everything that a tick decides on. What is absent could not be read, or was not needed. */
export interface Snapshot {
  version: 1;
  now: Millis;
  config: Config;
  /** Whose token the loop holds. */
  login: string;
  /** The engine runs on a subscription, whose own limit replaces the daily cap. */
  subscription: boolean;
  repository: Repository;
  ledger: Ledger;
  index: {
    issues: Entry[];
    pulls: Entry[];
    branches: Branch[];
    finishedStories?: FinishedStory[];
    recentCommands?: RecentCommand[];
  };
  /** The roles and routes that the checkout adds or overrides. */
  catalogue?: Catalogue;
  /** One for each schedule in the checkout. */
  timetables?: Timetable[];
  issues: Issue[];
  pulls: Pull[];
  /** Items that GitHub says no longer exist. */
  gone: ItemNumber[];
  /** By pull request, for heads that the ledger does not know yet. */
  changes: Record<string, Change>;
  /** By pull request, for a `sync`: the files in which it conflicts with its base. */
  conflicts?: Record<string, string[]>;
  /** By `#12` or `owner/name#12`. */
  blockers: Record<string, BlockerState>;
  /** Whether each login has write access. */
  writers: Record<string, boolean>;
  workspaces: Workspace[];
  /** Claims of a process on this machine that no longer runs. */
  orphanedClaims: string[];
  /** Where a fleet runs the tasks: what each of its workers takes. */
  takers?: Takes[];
}

/** An absent list means everything. */
export interface Takes {
  roles?: string[];
  engines?: string[];
  repositories?: string[];
}
