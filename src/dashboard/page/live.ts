import type { Capacity, Entry, ItemView, Patch, RepositoryView } from "../wire.ts";

/** What the server has said so far. */
export interface Live extends Capacity {
  now: number;
  repositories: RepositoryView[];
  items: ItemView[];
  entries: Map<string, Entry>;
}

export function applyPatch(before: Live | undefined, patch: Patch): Live {
  const entries = new Map(before?.entries);
  for (const [key, entry] of Object.entries(patch.entries)) {
    if (entry) entries.set(key, entry);
    else entries.delete(key);
  }
  const live: Live = { now: patch.now, repositories: [], items: [], workers: [], quotas: [], entries };
  for (const { kind, value } of entries.values()) {
    if (kind === "item") live.items.push(value);
    else if (kind === "repository") live.repositories.push(value);
    else Object.assign(live, value);
  }
  live.repositories.sort((a, b) => a.name.localeCompare(b.name));
  return live;
}

export function narrow(live: Live, repository: string | undefined): Live {
  if (!repository) return live;
  return {
    ...live,
    repositories: live.repositories.filter(({ name }) => name === repository),
    items: live.items.filter((item) => item.repository === repository),
  };
}

export function keyOf({ repository, number }: Pick<ItemView, "repository" | "number">): string {
  return `${repository}#${number}`;
}

export function itemAt({ entries }: Live, repository: string, number: number): ItemView | undefined {
  const entry = entries.get(keyOf({ repository, number }));
  return entry?.kind === "item" ? entry.value : undefined;
}

/** `#12`, with as much of its repository's name as tells it from the others in view. */
export function nameOf(
  { repositories }: Live,
  { repository, number }: Pick<ItemView, "repository" | "number">,
): string {
  if (repositories.length < 2) return `#${number}`;
  const short = repository.split("/")[1];
  const isShared = repositories.some(({ name }) => name !== repository && name.endsWith(`/${short}`));
  return `${isShared ? repository : short}#${number}`;
}
