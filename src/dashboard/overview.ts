import { traitsOf } from "../core/filing/labels.ts";
import type { Ledger } from "../core/model/ledger.ts";
import type { Status } from "../core/model/plan.ts";
import { needsOf } from "../core/seeing/attention.ts";
import { finishedIn } from "../core/seeing/statuses.ts";
import { steeringOf } from "../core/steering/state.ts";
import type { Hub, Tenant } from "../loop/hub/hub.ts";
import type { Agent, Entry, ItemView, RepositoryView } from "./wire.ts";

type Seen = NonNullable<Tenant["seen"]>;

/** Entries by key, each as JSON, so that a change is found by comparing strings. */
export type Entries = Map<string, string>;

/** All that the page's main views show, from what the loops last saw. */
export class Overview {
  readonly #hub: Hub;
  readonly #boards = new WeakMap<Seen, { ledger: Ledger; items: [string, string][]; needs: number[] }>();
  /** The ledger has no titles, and a finished issue leaves the plan. */
  readonly #titles = new Map<string, Map<number, string>>();
  /** Rises whenever the entries may have changed. */
  revision = 0;
  readonly close: () => void;

  constructor(hub: Hub) {
    this.#hub = hub;
    this.close = hub.subscribe(({ repository, event }) => {
      this.revision++;
      if (!event || event.kind === "board") this.#rememberTitles(repository);
    });
  }

  #rememberTitles(repository: string): void {
    const { seen } = this.#hub.tenants().find(({ name }) => name === repository) ?? {};
    if (!seen) return;
    const onBoard = seen.plan.items.map(({ number, title }) => [number, title] as const);
    const known = [...(this.#titles.get(repository) ?? []), ...onBoard];
    this.#titles.set(repository, new Map(known.filter(([number]) => seen.snapshot.ledger.jobs[number])));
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
        title: this.#titles.get(repository)?.get(status.number) ?? status.title,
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
