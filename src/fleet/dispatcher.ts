import { messageOf } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Result } from "../core/model/task.ts";
import { type Consignment, pulseOf } from "../loop/consign/protocol.ts";
import { keyOf } from "../loop/consign/register.ts";
import type { Member, Roster } from "../loop/consign/roster.ts";
import type { WorkerStatus } from "../loop/hub/workforce.ts";
import type { Assignment, Supply } from "./assignment.ts";
import type { Queues } from "./queues.ts";

/** Of the slots. So many more tasks are claimed, so that a slot that comes free need not wait for a tick. */
const CLAIMED_AHEAD = 1 / 2;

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
    // It may be one that waits, and so has added a slot.
    queueMicrotask(this.#parts.onChange);
    return assignment.result.finally(() => {
      this.#assignments.delete(assignment.task.id);
      this.#parts.onChange();
    });
  }

  /** Nothing for a hint that is stale or forged, or that another worker has followed first. */
  async take(id: string, instance: string): Promise<Consignment | undefined> {
    const assignment = this.#assignments.get(id);
    if (!assignment?.isOpen) return undefined;
    const worker = this.#parts.roster.suitedTo(assignment.needs).find((one) => one.instance === instance);
    if (!worker) return undefined;
    const goods = await assignment.depot.consign(assignment.task);
    if (!assignment.isOpen) return undefined;
    const pass = await assignment.giveTo(worker);
    this.#parts.onChange();
    return { ...goods, pass };
  }

  heldWith(pass: string): Assignment | undefined {
    const key = keyOf(pass);
    return this.#all.find(({ holder }) => holder?.key === key);
  }

  /** A task that waits for particular workers must not keep the others idle, so it uses none of these. */
  slots(): number {
    const slots = this.#parts.roster.members.reduce((sum, member) => sum + member.slots, 0);
    const waiting = this.#all.filter((one) => one.isOpen && this.#supplyFor(one) !== "free");
    return slots + Math.max(waiting.length, Math.floor(slots * CLAIMED_AHEAD));
  }

  workers(): WorkerStatus[] {
    return this.#parts.roster.members.map((member) => {
      const { id, slots, takes, seenAt } = member;
      const tasks = this.#heldBy(member).map(({ task }) => ({
        id: task.id,
        repository: task.repository,
        role: task.role,
      }));
      return { id, slots, takes, seenAt, tasks };
    });
  }

  close(): void {
    clearInterval(this.#timer);
  }

  get #all(): Assignment[] {
    return [...this.#assignments.values()];
  }

  #heldBy({ instance }: Member): Assignment[] {
    return this.#all.filter(({ holder }) => holder?.instance === instance);
  }

  #supplyFor({ needs }: Assignment): Supply {
    const suited = this.#parts.roster.suitedTo(needs);
    if (suited.length === 0) return "none";
    return suited.some((member) => this.#heldBy(member).length < member.slots) ? "free" : "busy";
  }

  /** An open task is offered on every queue that suits it, and the first worker to ask has it. */
  #tend(assignment: Assignment): void {
    const { roster, queues, warn } = this.#parts;
    const outcome = assignment.verdict(this.#supplyFor(assignment));
    if (outcome) assignment.end(outcome);
    if (outcome || !assignment.isOpen) return;
    const names = [...new Set(roster.suitedTo(assignment.needs).map(({ queue }) => queue))];
    Promise.all(names.map((name) => queues.offer(name, assignment.task.id, assignment.takers))).then(
      (failures) => {
        if (failures.length > 0 && failures.every(Boolean) && assignment.isOpen)
          assignment.end({ kind: "postponed", detail: `No worker could run the task: ${failures[0]}` });
      },
      (error: unknown) => warn(`A task could not be queued: ${messageOf(error)}`),
    );
  }
}
