import { traitsOf } from "../core/filing/labels.ts";
import type { Ledger } from "../core/model/ledger.ts";
import type { Status } from "../core/model/plan.ts";
import { needsOf } from "../core/seeing/attention.ts";
import { finishedIn } from "../core/seeing/statuses.ts";
import { steeringOf } from "../core/steering/state.ts";
import { Archive } from "../loop/archive.ts";
import type { Hub, Tenant } from "../loop/hub/hub.ts";
import type { Agent, Entry, ItemView, RepositoryView } from "./wire.ts";

type Seen = NonNullable<Tenant["seen"]>;

/** Entries by key, each as JSON, so that a change is found by comparing strings. */
export type Entries = Map<string, string>;

/** All that the page's main views show, from what the loops last saw. */
export class Overview {
  readonly #hub: Hub;
  readonly #boards = new WeakMap<Seen, { ledger: Ledger; items: [string, string][]; needs: number[] }>();
  readonly #dataDir: string | undefined;
  readonly #archives = new Map<string, Archive>();
  readonly #unsubscribe: () => void;
  /** Rises whenever the entries may have changed. */
  revision = 0;

  constructor(hub: Hub, dataDir?: string) {
    this.#hub = hub;
    this.#dataDir = dataDir;
    for (const { name } of hub.tenants()) this.#archive(name);
    this.#unsubscribe = hub.subscribe(({ repository, event }) => {
      this.revision++;
      if (!event || event.kind === "board") this.#archive(repository);
    });
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    await Promise.all([...this.#archives.values()].map(({ settled }) => settled));
  }

  archiveOf(repository: string): Archive {
    const archive = this.#archives.get(repository) ?? new Archive(repository, this.#dataDir);
    this.#archives.set(repository, archive);
    return archive;
  }

  #archive(repository: string): void {
    const tenant = this.#hub.tenants().find(({ name }) => name === repository);
    if (!tenant) return;
    // Opened before the first tick, so that its file is read by then.
    const archive = this.archiveOf(repository);
    const { seen, loop } = tenant;
    if (seen && loop) archive.note(seen.plan.items, seen.snapshot.ledger, loop.ledger.last());
  }

  entries(): Entries {
    const workers = this.#hub.workers().map(({ id, slots, takes, tasks }) => ({ id, slots, takes, tasks }));
    const entries = new Map([
      keyed("capacity", { kind: "capacity", value: { workers, quotas: this.#hub.quotas() } }),
    ]);
    for (const tenant of this.#hub.tenants()) {
      const { items = [], needs = [] } = tenant.seen ? this.#boardOf(tenant, tenant.seen) : {};
      entries.set(...keyed(tenant.name, { kind: "repository", value: viewOf(tenant, needs) }));
      for (const item of items) entries.set(...item);
    }
    return entries;
  }

  #boardOf({ name: repository, loop }: Tenant, seen: Seen) {
    // A hand-over is recorded after the tick that made it.
    const ledger = loop?.ledger.last() ?? seen.snapshot.ledger;
    const known = this.#boards.get(seen);
    if (known?.ledger === ledger) return known;
    const { plan } = seen;
    const snapshot = { ...seen.snapshot, ledger };
    const { issues, pulls } = snapshot.index;
    const labelsOf = new Map([...issues, ...pulls].map(({ number, labels }) => [number, labels]));
    const needs = new Map(needsOf(snapshot, plan.items).map((need) => [need.number, need]));
    const items = this.#statusesOf(repository, { snapshot, plan }).map((status) => {
      const labels = labelsOf.get(status.number) ?? [];
      const need = needs.get(status.number);
      const value: ItemView = {
        ...status,
        repository,
        labels,
        priority: traitsOf(labels).priority,
        endedAt: snapshot.ledger.jobs[status.number]?.end?.at,
        need: need && { since: need.since, evidence: need.evidence, command: need.command, url: need.url },
      };
      return keyed(`${repository}#${status.number}`, { kind: "item", value });
    });
    const board = { ledger, items, needs: [...needs.keys()] };
    this.#boards.set(seen, board);
    return board;
  }

  #statusesOf(repository: string, { snapshot, plan }: Seen): Status[] {
    const onBoard = new Set(plan.items.map(({ number }) => number));
    const finished = finishedIn(snapshot.ledger)
      .filter(({ number }) => !onBoard.has(number))
      .map((status) => ({
        ...status,
        title: this.archiveOf(repository).titleOf(status.number) ?? wordsIn(status.title),
      }));
    return [...plan.items, ...finished];
  }
}

/** GitHub's clock, by which every time in the ledger was taken. */
export function nowOf(hub: Hub): number {
  return (
    hub
      .tenants()
      .find(({ loop }) => loop)
      ?.loop?.github.now() ?? Date.now()
  );
}

/** Of work that this dashboard never saw, only the branch's name is known. */
function wordsIn(branch: string): string {
  const slug = /^ai-\d+-(.+)/.exec(branch)?.[1];
  return slug ? slug.charAt(0).toUpperCase() + slug.slice(1).replaceAll("-", " ") : branch;
}

function keyed(key: string, entry: Entry): [string, string] {
  return [key, JSON.stringify(entry)];
}

function viewOf(tenant: Tenant, needs: number[]): RepositoryView {
  const { name, inCheckout, state, problem, seen } = tenant;
  const pause = seen && steeringOf(seen.snapshot.ledger).pauses["*"];
  return {
    name,
    inCheckout,
    state,
    problem,
    url: seen?.snapshot.repository.url,
    at: seen?.plan.at,
    warnings: [...(tenant.warnings ?? []), ...(seen?.plan.warnings ?? [])],
    paused: pause !== undefined && (pause.until ?? Infinity) > (seen?.plan.at ?? 0),
    needs,
    agents: agentsOf(tenant),
  };
}

/** Claims, because they show the agents of other loops too. */
function agentsOf({ loop, seen, running }: Tenant): Agent[] {
  const jobs = (loop?.ledger.last() ?? seen?.snapshot.ledger)?.jobs ?? {};
  return Object.values(jobs).flatMap(({ number, claims }) =>
    claims.map(({ id, role, owner, startedAt }) => ({
      task: id,
      number,
      role,
      name: owner.agent,
      since: startedAt,
      activity: running.find(({ task }) => task.id === id)?.activity,
    })),
  );
}
