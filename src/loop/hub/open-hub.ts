import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Quota } from "../../core/sharing/quota.ts";
import { SECOND } from "../../core/time.ts";
import { findProject, locateRepository } from "../project.ts";
import { Alarm } from "../run/alarm.ts";
import { delist, enlist, openAccounts } from "./enlist.ts";
import { keyOf } from "./folders.ts";
import type { Hub, HubEvent } from "./hub.ts";
import type { Resident } from "./lodging.ts";
import { LIST_FILE, readList } from "./repository-list.ts";
import { Seats } from "./seats.ts";
import { type Commons, Tenancy } from "./tenancy.ts";
import type { Workforce } from "./workforce.ts";

export interface HubOptions {
  env: NodeJS.ProcessEnv;
  dataDir: string;
  reposDir?: string;
  /** If it lies in a checkout, that repository runs too, without being listed. */
  cwd?: string;
  /** The hub closes it. */
  workforce: Workforce;
  sandbox: boolean;
  warn(message: string): void;
  /** What each loop sleeps on. */
  newAlarm?(): Alarm;
}

/** Starts a loop for each repository, and follows the list as it changes. It waits for none of them. */
export async function openHub(options: HubOptions): Promise<Hub> {
  const { env, dataDir, cwd, workforce, warn } = options;
  let home = cwd === undefined ? undefined : await findHome(cwd, env);
  const tenancies = new Map<string, Tenancy>();
  const leaving = new Map<string, Promise<void>>();
  const listeners = new Set<(event: HubEvent) => void>();
  const emit = (event: HubEvent) => {
    for (const listener of listeners) listener(event);
  };
  const commons: Commons = {
    ...options,
    reposDir: options.reposDir ?? join(dataDir, "repos"),
    home: home?.checkout,
    accounts: openAccounts(dataDir),
    seats: new Seats(() => workforce.slots()),
    neighbours: () => [...tenancies.values()],
    newAlarm: options.newAlarm ?? (() => new Alarm()),
    emit,
  };

  const house = (residents: Resident[]) => {
    const wanted = new Map(residents.map((resident) => [keyOf(resident.name), resident]));
    for (const [key, tenancy] of tenancies) {
      const { name, resident } = tenancy;
      const stays = wanted.get(key);
      if (stays && !stays.trusted === !resident.trusted && stays.checkout === resident.checkout) continue;
      tenancies.delete(key);
      leaving.set(key, tenancy.close());
      emit({ repository: name });
    }
    for (const [key, resident] of wanted) {
      if (tenancies.has(key)) continue;
      tenancies.set(key, new Tenancy(resident, commons, leaving.get(key)));
      emit({ repository: resident.name });
    }
  };
  const follow = () => {
    const listed = readList(dataDir);
    const trusted = listed.find(({ name }) => keyOf(name) === keyOf(home?.name ?? ""))?.trusted;
    house(home ? [...listed, { ...home, trusted }] : listed);
  };
  const onListChange = () => {
    try {
      follow();
    } catch (error) {
      warn(`${messageOf(error)} The repositories stay as they were.`);
    }
  };

  follow();
  // Unlike `watch`, this survives the file's replacement, and works on every kind of volume.
  watchFile(join(dataDir, LIST_FILE), { interval: SECOND / 2 }, onListChange);
  let takers: string | undefined;
  workforce.onChange(() => {
    const before = takers;
    takers = JSON.stringify(workforce.takers?.());
    if (takers !== before) for (const tenancy of tenancies.values()) tenancy.wake();
    commons.seats.offer();
    emit({ repository: "" });
  });

  return {
    tenants: commons.neighbours,
    async add(text) {
      const { name } = await enlist(commons, text);
      follow();
      return tenancies.get(keyOf(name)) as Tenancy;
    },
    async remove(text) {
      const key = keyOf((await delist(commons, text)).name);
      if (key === keyOf(home?.name ?? "")) home = undefined;
      follow();
      await leaving.get(key);
    },
    workers: () => workforce.workers(),
    quotas: () => tightest(commons.neighbours().flatMap(({ loop }) => loop?.github.quotas() ?? [])),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async close() {
      unwatchFile(join(dataDir, LIST_FILE), onListChange);
      await Promise.all([...leaving.values(), ...commons.neighbours().map((tenancy) => tenancy.close())]);
      await workforce.close();
    },
  };
}

async function findHome(cwd: string, env: NodeJS.ProcessEnv): Promise<Resident | undefined> {
  const project = await findProject({ cwd, env });
  if (!project?.checkout.originUrl) return undefined;
  const { owner, name } = locateRepository(project);
  return { name: `${owner}/${name}`, checkout: project.checkout, config: project.config };
}

function tightest(quotas: Quota[]): Quota[] {
  const roomiestFirst = quotas.toSorted((a, b) => b.left / b.limit - a.left / a.limit);
  return [...new Map(roomiestFirst.map((quota) => [quota.resource, quota])).values()].sort((a, b) =>
    a.resource.localeCompare(b.resource),
  );
}
