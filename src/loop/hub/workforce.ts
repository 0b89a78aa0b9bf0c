import type { Millis } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Worker } from "../run/crew.ts";

export interface WorkerStatus {
  id: string;
  slots: number;
  /** What it takes. An absent list means everything. */
  takes: { roles?: string[]; engines?: string[]; repositories?: string[] };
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
  /** The listener is called when `slots` or `workers` has changed. */
  onChange(listener: () => void): void;
  close(): Promise<void>;
}
