import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { LoopError, messageOf } from "../core/errors.ts";
import type { Hub } from "../loop/hub/hub.ts";
import { checkHostAndOrigin, requireToken } from "./access.ts";

export interface DashboardOptions {
  /** With 0, any free one. */
  port: number;
  /** The address to listen on. */
  host?: string;
  /** Names by which browsers reach it, besides `localhost` and addresses. */
  allowedHosts?: string[];
  token: string;
  /** Apps that check a secret of their own, or tell nothing. They answer under any host name. */
  open?: Hono[];
  /** Apps behind the page's checks and its token. */
  guarded?: Hono[];
}

export interface Dashboard {
  url: string;
  /** The address with the token, in the fragment, which browsers send to nobody. */
  link: string;
  close(): Promise<void>;
}

export async function serveDashboard(_hub: Hub, options: DashboardOptions): Promise<Dashboard> {
  const { port, host = "127.0.0.1", allowedHosts = [], token, open = [], guarded = [] } = options;
  const app = new Hono();
  for (const one of open) app.route("/", one);
  app.use(checkHostAndOrigin([host, ...allowedHosts]));
  app.use(requireToken(token));
  for (const one of guarded) app.route("/", one);

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new LoopError("cannot-listen", `The dashboard cannot listen: ${messageOf(error)}`, {
      hint: "Choose another --port or --host.",
      cause: error,
    });
  });
  const url = `http://${reachableAt(host)}:${(server.address() as AddressInfo).port}`;
  return {
    url,
    link: `${url}/#token=${encodeURIComponent(token)}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

function reachableAt(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "127.0.0.1";
  return isIPv6(host) ? `[${host}]` : host;
}
