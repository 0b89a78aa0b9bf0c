import type { Cache } from "./cache.ts";
import type { RepoName } from "./transport/address.ts";
import type { Api } from "./transport/api.ts";
import type { Clock } from "./transport/clock.ts";

/** What every read and write of one repository works with. */
export interface Context {
  repo: RepoName;
  /** Its writers must learn nothing of the other private repositories that the token can read. */
  guest?: boolean;
  api: Api;
  clock: Clock;
  cache: Cache;
  /** Fields that this server turned out not to have. */
  missingFields: Set<string>;
}
