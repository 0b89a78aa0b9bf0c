import { Hono } from "hono";
import type { Hub, Tenant } from "../loop/hub/hub.ts";

export function countByState(hub: Hub): Record<Tenant["state"], number> {
  const counts = { starting: 0, running: 0, broken: 0 };
  for (const { state } of hub.tenants()) counts[state] += 1;
  return counts;
}

/** Always 200, since a restart mends no repository and would stop the sound ones. It needs no token, so it names none. */
export function healthApp(hub: Hub): Hono {
  return new Hono().get("/healthz", (context) => {
    const repositories = countByState(hub);
    return context.json({ status: repositories.broken > 0 ? "degraded" : "ok", repositories });
  });
}
