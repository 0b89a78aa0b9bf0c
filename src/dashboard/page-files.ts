import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { readBuilt } from "../loop/read-built.ts";

/** The addresses are relative, so that a proxy can serve the page below a path. */
const FILES = [
  ["/", "page.html", "text/html"],
  ["/page.js", "page.js", "text/javascript"],
  ["/page.css", "page.css", "text/css"],
  ["/page.svg", "page.svg", "image/svg+xml"],
] as const;

const SELF = ["'self'"];
const NONE = ["'none'"];

/** Trusted types make the browser refuse any text that a script tries to turn into markup. */
export const pageHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: [...SELF, "blob:"],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  // That is for whoever provides the TLS to decide.
  strictTransportSecurity: false,
});

/** The page itself holds no data, and so needs no token. It is read once, to match this server after an upgrade. */
export async function readPageFiles(): Promise<Hono> {
  const app = new Hono();
  for (const [path, name, type] of FILES) {
    const text = await readBuilt(name);
    app.get(path, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }
  return app;
}
