import type { Quota } from "../../core/sharing/quota.ts";
import { SECOND } from "../../core/time.ts";
import type { ReplyHeaders } from "./reply.ts";

const RESOURCES = new Map<unknown, Quota["resource"]>([
  ["core", "rest"],
  ["graphql", "graphql"],
]);

/** Keeps what replies say of the quotas. A server with its limits turned off says nothing. */
export class Meter {
  readonly #quotas = new Map<Quota["resource"], Quota>();

  note(headers: ReplyHeaders): void {
    const read = (name: string) => Number(headers[`x-ratelimit-${name}`]);
    const resource = RESOURCES.get(headers["x-ratelimit-resource"]);
    const quota = { limit: read("limit"), left: read("remaining"), resetsAt: read("reset") * SECOND };
    if (resource && quota.limit > 0 && quota.left >= 0 && quota.resetsAt > 0)
      this.#quotas.set(resource, { resource, ...quota });
  }

  quotas(): Quota[] {
    return [...this.#quotas.values()];
  }
}
