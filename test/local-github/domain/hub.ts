import type { Sha } from "../git/object-store.ts";
import { Clock } from "./clock.ts";
import type { Account, Actor, App, Node, Repository } from "./model.ts";

/** What a test listens to in order to play CI or a bot. */
export type HubEvents = {
  push: { repo: string; ref: string; before?: Sha; after?: Sha; by: string; startsWorkflows: boolean };
  /** A pull request was opened, reopened or pushed to, and its workflows may start. */
  "pull-head": { repo: string; number: number; sha: Sha; branch: string };
  rerun: { repo: string; sha: Sha; runId: number; workflow: string; event: string; jobs: string[] };
  enqueue: { repo: string; number: number };
  /** An event on a timeline, such as `LabeledEvent`. */
  "item-event": { repo: string; number: number; isPull: boolean; kind: string };
  comment: { repo: string; number: number; id: number; by: string; body: string };
};

/** Milliseconds for which lists miss something new. `labels` delays label filters only. */
export type Lag = Partial<Record<"labels" | "issues" | "pulls" | "comments" | "reviews", number>>;

const defaultQuirks = {
  /** `mergeable` is unknown in the first request that asks, and for this long after it. */
  mergeabilityDelayMs: 0,
  /** Timelines of further items in one query come back empty, with no error. */
  timelinesPerQuery: 59,
  /** A query that reads the review threads of more pull requests times out. */
  threadListsPerQuery: 99,
  /** Fields that an older server lacks, as `Type.field`. A query that names one fails whole. */
  missingFields: [] as readonly string[],
  /** As for a token that may not read the organization. */
  withholdsIssueTypes: false,
  pushesMoveUpdatedAt: true,
  reviewsMoveUpdatedAt: true,
  commentEditsMoveUpdatedAt: true,
};

/** Everything that one server knows. */
export class Hub {
  readonly dir: string;
  readonly url: string;
  readonly clock = new Clock();
  readonly quirks = { ...defaultQuirks };
  /** Keyed by lower-case login. */
  readonly accounts = new Map<string, Account>();
  readonly tokens = new Map<string, Actor>();
  readonly apps = new Map<string, App>();
  /** Keyed by lower-case `owner/name`. */
  readonly repositories = new Map<string, Repository>();
  readonly nodes = new Map<string, Node>();
  lag: Lag = {};
  #lastId = 100_000_000;
  readonly #listeners = new Map<keyof HubEvents, Set<(event: never) => void>>();

  constructor(dir: string, url: string) {
    this.dir = dir;
    this.url = url;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  create<T extends Node>(kind: T["kind"], fields: Omit<T, keyof Node>): T {
    const id = this.nextId();
    const node = { kind, id, nodeId: nodeId(kind, id), createdAt: this.clock.now(), ...fields } as T;
    this.nodes.set(node.nodeId, node);
    return node;
  }

  find<T extends Node>(kind: T["kind"], id: number): T | undefined {
    return this.nodes.get(nodeId(kind, id)) as T | undefined;
  }

  visibleAt(what: keyof Lag): number {
    const lag = this.lag[what];
    return lag ? this.clock.now() + lag : 0;
  }

  isVisible(what: keyof Lag, visibleAt: number): boolean {
    return !this.lag[what] || visibleAt <= this.clock.now();
  }

  on<Name extends keyof HubEvents>(name: Name, listener: (event: HubEvents[Name]) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  emit<Name extends keyof HubEvents>(name: Name, event: HubEvents[Name]): void {
    for (const listener of this.#listeners.get(name) ?? []) listener(event as never);
  }
}

export function nodeId(kind: string, key: number | string): string {
  return `${kind.replace(/[a-z]/g, "")}_${Buffer.from(`${kind}:${key}`).toString("base64url")}`;
}

export function parseNodeId(id: string): { kind: string; key: string[] } {
  const decoded = Buffer.from(id.slice(id.indexOf("_") + 1), "base64url").toString();
  const [kind = "", ...key] = decoded.split(":");
  return { kind, key };
}
