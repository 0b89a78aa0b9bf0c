import type { Millis } from "../../core/model/basics.ts";
import { hashText } from "../../git/hash-text.ts";
import type { Hello } from "./protocol.ts";

/** What a task asks of a worker. */
export interface Needs {
  role: string;
  engine: string;
  repository: string;
}

export interface Member extends Hello {
  seenAt: Millis;
  /** Workers that take the same tasks share one. */
  queue: string;
}

/** The workers that one dashboard has heard from lately. */
export class Roster {
  readonly #dashboard: string;
  readonly #onChange: () => void;
  readonly #members = new Map<string, Member>();

  constructor(dashboard: string, onChange: () => void) {
    this.#dashboard = dashboard;
    this.#onChange = onChange;
  }

  get members(): Member[] {
    return [...this.#members.values()];
  }

  find(instance: string): Member | undefined {
    return this.#members.get(instance);
  }

  greet({ protocol, instance, id, slots, takes: { roles, engines, repositories } }: Hello): Member {
    const takes = { roles, engines, repositories };
    const queue = `repo-ai-${hashText(JSON.stringify([this.#dashboard, takes])).slice(0, 16)}`;
    const member = { protocol, instance, id, slots, takes, queue, seenAt: Date.now() };
    const before = this.find(instance);
    this.#members.set(instance, member);
    if (before?.slots !== slots) this.#onChange();
    return member;
  }

  dropSilentSince(time: Millis): void {
    const silent = this.members.filter(({ seenAt }) => seenAt < time);
    for (const { instance } of silent) this.#members.delete(instance);
    if (silent.length > 0) this.#onChange();
  }

  queuesFor(needs: Needs): string[] {
    return [...new Set(this.members.filter((member) => suits(member, needs)).map(({ queue }) => queue))];
  }
}

export function suits({ slots, takes }: Hello, { role, engine, repository }: Needs): boolean {
  const allows = (list: string[] | undefined, name: string) =>
    list?.some((entry) => entry.toLowerCase() === name.toLowerCase()) ?? true;
  return (
    slots > 0 &&
    allows(takes.roles, role) &&
    allows(takes.engines, engine) &&
    allows(takes.repositories, repository)
  );
}
