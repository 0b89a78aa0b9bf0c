import type { Millis, Role } from "../../core/model/basics.ts";
import type { Plan } from "../../core/model/plan.ts";
import type { Snapshot } from "../../core/model/snapshot.ts";
import type { Task } from "../../core/model/task.ts";
import type { Quota } from "../../core/sharing/quota.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { RunEvent } from "../run/events.ts";
import type { WorkerStatus } from "./workforce.ts";

/** One repository that a hub runs. Reading it costs no request. */
export interface Tenant {
  /** `owner/name` */
  name: string;
  /** It runs in the checkout that the dashboard was started in. */
  inCheckout?: boolean;
  state: "starting" | "running" | "broken";
  /** Why it is broken, or what it is waiting out. */
  problem?: { message: string; hint?: string; retryAt?: Millis };
  /** Settings of its config that are not applied, and why. */
  warnings?: string[];
  loop?: LocalLoop;
  /** The last tick's input and output. */
  seen?: { snapshot: Snapshot; plan: Plan };
  running: { task: Task; role: Role; since: Millis; activity?: string }[];
  /** Makes it tick now. */
  wake(): void;
  /** Makes it tick soon. A burst of calls costs two ticks. */
  nudge?(): void;
}

export type { Quota };

/** Without `event`, a repository came, went or changed its state. Without a name, the workers changed. */
export interface HubEvent {
  repository: string;
  event?: RunEvent;
}

/** The loops of any number of repositories, which share one workforce and one quota. */
export interface Hub {
  tenants(): Tenant[];
  add(name: string): Promise<Tenant>;
  remove(name: string): Promise<void>;
  workers(): WorkerStatus[];
  /** As GitHub's latest replies gave it. Of several accounts, the one with the least left. */
  quotas(): Quota[];
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: HubEvent) => void): () => void;
  /** Stops every agent, and waits until its work is saved. */
  close(): Promise<void>;
}
