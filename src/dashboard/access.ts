import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import type { Context, MiddlewareHandler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";

export function refuse(
  c: Context,
  status: ContentfulStatusCode,
  code: string,
  message: string,
  hint: string,
) {
  return c.json({ error: { code, message, hint } }, status);
}

/** Another site can point a name of its own at this server, but never an address or `localhost`. */
export function checkHostAndOrigin(allowedHosts: string[]): MiddlewareHandler {
  const named = new Set(allowedHosts.map((host) => parseHost(host)?.hostname));
  return async (c, next) => {
    const host = parseHost(c.req.header("host") ?? "");
    const name = host?.hostname.replace(/^\[|\]$/g, "");
    if (!host || !name || !(name === "localhost" || isIP(name) || named.has(name))) {
      const hint = "Start it with --allow-host and this name.";
      return refuse(c, 403, "host-refused", "The dashboard does not answer to this host name.", hint);
    }
    const origin = c.req.header("origin");
    const from = origin === undefined ? host : URL.parse(origin);
    // A proxy may replace Host with the address that it forwards to, and leaves Origin as it is.
    if (from?.host === host.host || (from?.protocol === "https:" && named.has(from.hostname))) return next();
    const hint = "Behind a proxy, pass the Host header on, and name it with --allow-host.";
    return refuse(c, 403, "origin-refused", "The request came from another site.", hint);
  };
}

/** A header, because a cookie would go to every other port of the host too. */
export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  const wanted = digest(token);
  return async (c, next) => {
    const [, given = ""] = /^Bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    if (timingSafeEqual(digest(given), wanted)) return next();
    c.header("WWW-Authenticate", "Bearer");
    const hint = "Open the link that `repo-ai dashboard` printed.";
    return refuse(c, 401, "bad-token", "The token is missing or wrong.", hint);
  };
}

function parseHost(text: string): URL | null {
  return URL.parse(text.includes("://") ? text : `http://${text}`);
}
