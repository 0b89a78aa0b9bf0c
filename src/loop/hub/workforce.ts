import type { Millis } from "../../core/model/basics.ts";
import type { Takes } from "../../core/model/snapshot.ts";
import type { Task } from "../../core/model/task.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Worker } from "../run/crew.ts";

export interface WorkerStatus {
  id: string;
  slots: number;
  takes: Takes;
  tasks: Pick<Task, "id" | "repository" | "role">[];
  seenAt: Millis;
}

/** Who runs a hub's tasks: this machine, or a fleet. */
export interface Workforce {
  /** Throws a LoopError when this repository's tasks cannot be run. */
  workerFor(loop: LocalLoop): Promise<Worker>;
  /** How many tasks can run at once, over all repositories. */
  slots(): number;
  workers(): WorkerStatus[];
  /** Absent where every task can be run. */
  takers?: () => Takes[] | undefined;
  /** The listener is called when `slots`, `workers` or `takers` has changed. */
  onChange(listener: () => void): void;
  close(): Promise<void>;
}
