import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { LoopError, messageOf } from "../core/errors.ts";
import type { Hub } from "../loop/hub/hub.ts";
import { checkHostAndOrigin, refuse, requireToken } from "./access.ts";
import { apiOf } from "./api.ts";
import { Overview } from "./overview.ts";
import { pageHeaders, readPageFiles } from "./page-files.ts";

export interface DashboardOptions {
  /** With 0, any free one. */
  port: number;
  /** The address to listen on. */
  host?: string;
  /** Names by which browsers reach it, besides `localhost` and addresses. */
  allowedHosts?: string[];
  token: string;
  /** Where what is known of finished work outlasts a restart. */
  dataDir?: string;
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

export async function serveDashboard(hub: Hub, options: DashboardOptions): Promise<Dashboard> {
  const { port, host = "127.0.0.1", allowedHosts = [], token, open = [], guarded = [] } = options;
  const app = new Hono();
  for (const one of open) app.route("/", one);
  app.use(pageHeaders, checkHostAndOrigin([host, ...allowedHosts]), (c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  });
  app.route("/", await readPageFiles());
  app.use(requireToken(token));
  const overview = new Overview(hub, options.dataDir);
  app.route("/api", apiOf(hub, overview));
  for (const one of guarded) app.route("/", one);
  app.notFound((c) =>
    refuse(c, 404, "not-found", "There is no such route.", "docs/dashboard.md lists them."),
  );
  app.onError(answerError);

  const server = createServer(getRequestListener(app.fetch));
  await once(server.listen(port, host), "listening").catch(async (error) => {
    await overview.close();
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
      await Promise.all([closed, overview.close()]);
    },
  };
}

function answerError(error: Error, c: Context): Response {
  if (error instanceof HTTPException) return error.getResponse();
  if (!(error instanceof LoopError)) {
    console.error(error);
    return refuse(c, 500, "bug", "The dashboard failed.", "Its terminal or log has the details.");
  }
  const { code, message, details } = error;
  const status = code === "not-found" ? 404 : details.usage ? 400 : details.temporary ? 503 : 409;
  return refuse(c, status, code, message, details.hint);
}

function reachableAt(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "127.0.0.1";
  return isIPv6(host) ? `[${host}]` : host;
}
