import type { Millis } from "../../core/model/basics.ts";
import { type Needs, suits } from "../../core/sharing/staffing.ts";
import { hashText } from "../../git/hash-text.ts";
import type { Hello } from "./protocol.ts";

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

  greet({ protocol, instance, id, slots, takes: { roles, engines, repositories } }: Hello): Member {
    const takes = { roles, engines, repositories };
    const queue = `repo-ai-${hashText(JSON.stringify([this.#dashboard, takes])).slice(0, 16)}`;
    const member = { protocol, instance, id, slots, takes, queue, seenAt: Date.now() };
    const before = this.#members.get(instance);
    this.#members.set(instance, member);
    if (before?.slots !== slots) this.#onChange();
    return member;
  }

  dropSilentSince(time: Millis): void {
    const silent = this.members.filter(({ seenAt }) => seenAt < time);
    for (const { instance } of silent) this.#members.delete(instance);
    if (silent.length > 0) this.#onChange();
  }

  /** A worker that is leaving says that it has no slots. */
  get staying(): Member[] {
    return this.members.filter(({ slots }) => slots > 0);
  }

  suitedTo(needs: Needs): Member[] {
    return this.staying.filter(({ takes }) => suits(takes, needs));
  }
}
