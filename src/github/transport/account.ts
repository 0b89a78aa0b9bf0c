import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { StoredFile } from "../stored-file.ts";
import { Pace } from "../write/pace.ts";
import { Clock } from "./clock.ts";
import { Gate } from "./gate.ts";
import { Meter } from "./meter.ts";
import { Pause } from "./pause.ts";

/** GitHub allows 100 at once, across everything that uses the token. */
const CONCURRENT_REQUESTS = 80;

/** What GitHub limits together: a user's token, or one installation of an App. */
export interface Account {
  id: string;
  clock: Clock;
  pause: Pause;
  pace: Pace;
  gate: Gate;
  meter: Meter;
}

/** Finds any pause that an earlier process left under the same `key`. */
export async function openAccount(apiUrl: string, key: string, cacheDir: string): Promise<Account> {
  const clock = new Clock();
  const pause = new Pause(new StoredFile(join(cacheDir, "github-pause"), `${apiUrl} ${key}`), clock);
  await pause.restore();
  const pace = new Pace(new StoredFile(join(cacheDir, "github-pace"), apiUrl), clock);
  return { id: randomUUID(), clock, pause, pace, gate: new Gate(CONCURRENT_REQUESTS), meter: new Meter() };
}

/** Gives the repositories of one process the same `Account` wherever GitHub counts them together. */
export class Accounts {
  readonly #cacheDir: string;
  readonly #known = new Map<string, Promise<Account>>();

  constructor(cacheDir: string) {
    this.#cacheDir = cacheDir;
  }

  open(apiUrl: string, key: string): Promise<Account> {
    const name = createHash("sha256").update(`${apiUrl} ${key}`).digest("hex").slice(0, 16);
    const account = this.#known.get(name) ?? openAccount(apiUrl, key, join(this.#cacheDir, name));
    this.#known.set(name, account);
    return account;
  }
}
