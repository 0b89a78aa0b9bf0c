import type { Hub, HubEvent, Tenant } from "../../loop/hub/hub.ts";
import { Journal } from "./journal.ts";

/** Turns a hub's events into lines, each under its repository's name, saying each thing once. */
export class HubJournal {
  readonly #hub: Hub;
  readonly #books = new WeakMap<Tenant, { journal: Journal; said: string[] }>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  linesFor({ repository, event }: HubEvent): string[] {
    const tenant = this.#hub.tenants().find(({ name }) => name === repository);
    if (!tenant) return repository && !event ? [`${repository}: removed`] : [];
    const { journal, said } = this.#books.get(tenant) ?? { journal: new Journal(), said: [] as string[] };
    const { state, problem, warnings = [] } = tenant;
    const isBroken = state === "broken";
    const standing = [isBroken ? [problem?.message, problem?.hint].join(" ") : state, ...warnings];
    this.#books.set(tenant, { journal, said: standing });
    const news = event && !(isBroken && event.kind === "trouble") ? journal.linesFor(event) : [];
    return [...standing.filter((line) => !said.includes(line)), ...news].map(
      (line) => `${repository}: ${line}`,
    );
  }
}
