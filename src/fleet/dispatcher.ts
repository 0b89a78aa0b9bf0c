import { messageOf } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Result } from "../core/model/task.ts";
import { type Consignment, pulseOf } from "../loop/consign/protocol.ts";
import { type Roster, suits } from "../loop/consign/roster.ts";
import type { WorkerStatus } from "../loop/hub/workforce.ts";
import type { Assignment } from "./assignment.ts";
import type { Queues } from "./queues.ts";

interface Parts {
  roster: Roster;
  queues: Queues;
  stall: Millis;
  onChange(): void;
  warn(message: string): void;
}

/** Keeps the queues in step with the tasks that this dashboard has claimed, and gives each to one worker. */
export class Dispatcher {
  readonly #parts: Parts;
  readonly #assignments = new Map<string, Assignment>();
  readonly #timer: NodeJS.Timeout;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#timer = setInterval(() => {
      parts.roster.dropSilentSince(Date.now() - parts.stall);
      for (const assignment of this.#assignments.values()) this.#tend(assignment);
    }, pulseOf(parts.stall));
  }

  async run(assignment: Assignment): Promise<Result> {
    this.#assignments.set(assignment.task.id, assignment);
    this.#tend(assignment);
    return assignment.result.finally(() => {
      this.#assignments.delete(assignment.task.id);
      this.#parts.onChange();
    });
  }

  /** Nothing for a hint that is stale or forged, or that another worker has followed first. */
  async take(id: string, instance: string): Promise<Consignment | undefined> {
    const assignment = this.#assignments.get(id);
    const worker = this.#parts.roster.find(instance);
    if (!assignment?.isOpen || !worker || !suits(worker, assignment.needs)) return undefined;
    const goods = await assignment.depot.consign(assignment.task);
    if (!assignment.isOpen || !this.#assignments.has(id)) return undefined;
    const pass = assignment.giveTo(worker);
    this.#parts.onChange();
    return { ...goods, pass };
  }

  heldWith(pass: string | undefined): Assignment | undefined {
    return [...this.#assignments.values()].find(({ holder }) => holder && holder.pass === pass);
  }

  workers(): WorkerStatus[] {
    return this.#parts.roster.members.map(({ id, instance, slots, takes, seenAt }) => {
      const held = [...this.#assignments.values()].filter(
        ({ holder }) => holder?.worker.instance === instance,
      );
      const tasks = held.map(({ task }) => ({ id: task.id, repository: task.repository, role: task.role }));
      return { id, slots, takes, seenAt, tasks };
    });
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** An open task is offered on every queue that suits it, and the first worker to ask has it. */
  #tend(assignment: Assignment): void {
    const { roster, queues, warn } = this.#parts;
    const names = roster.queuesFor(assignment.needs);
    const outcome = assignment.verdict(names.length > 0);
    if (outcome) assignment.end(outcome);
    if (outcome || !assignment.isOpen) return;
    Promise.all(names.map((name) => queues.offer(name, assignment.task.id))).then(
      (failures) => {
        if (failures.length > 0 && failures.every(Boolean) && assignment.isOpen)
          assignment.end({ kind: "postponed", detail: `No worker could run the task: ${failures[0]}` });
      },
      (error: unknown) => warn(`A task could not be queued: ${messageOf(error)}`),
    );
  }
}
