import type { Millis, Owner } from "../core/model/basics.ts";
import type { Config } from "../core/model/config.ts";
import type { Catalogue } from "../core/model/route.ts";
import type { Timetable } from "../core/model/schedule.ts";
import type { Takes } from "../core/model/snapshot.ts";
import type { GitHub } from "../github/github.ts";
import type { LedgerStore } from "./ledger-store.ts";
import type { Repo } from "./repo.ts";

/** What observing and applying work with. */
export interface Loop {
  config: Config;
  github: GitHub;
  repo: Repo;
  ledger: LedgerStore;
  owner: Owner;
  subscription: boolean;
  /** The roles and routes that the checkout adds or overrides. */
  catalogue?: Catalogue;
  /** Where each schedule stands at a moment. Absent when there are none. */
  timetables?: (now: Millis) => Timetable[];
  /** What each worker of a fleet takes, once that is known. */
  takers?: () => Takes[] | undefined;
  /** Whether the process that an owner on this machine names still runs. */
  isRunning(process: string): boolean;
  newId(): string;
}
