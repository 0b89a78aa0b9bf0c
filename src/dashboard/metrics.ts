import { Hono } from "hono";
import { Counter, Gauge, Registry } from "prom-client";
import { REASONS } from "../core/reasons.ts";
import { SECOND } from "../core/time.ts";
import type { Hub, Tenant } from "../loop/hub/hub.ts";
import { countByState } from "./health.ts";

type Sample = [labels: Record<string, string>, value: number];

/** Prometheus metrics. A scrape reads only what the hub holds, and sends nothing to GitHub. */
export function metricsApp(hub: Hub): Hono {
  const registry = new Registry();
  addGauges(registry, hub);
  addCounters(registry, hub);
  return new Hono().get("/metrics", async (context) =>
    context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  );
}

function addGauges(registry: Registry, hub: Hub): void {
  const gauge = (name: string, help: string, labelNames: string[], read: () => Sample[]) =>
    new Gauge({
      name: `repo_ai_${name}`,
      help,
      labelNames,
      registers: [registry],
      collect() {
        this.reset();
        for (const [labels, value] of read()) this.inc(labels, value);
      },
    });
  const perRepository = (name: string, help: string, more: string[], read: (tenant: Tenant) => Sample[]) =>
    gauge(name, help, ["repository", ...more], () =>
      hub
        .tenants()
        .flatMap((tenant) =>
          read(tenant).map(([labels, value]): Sample => [{ repository: tenant.name, ...labels }, value]),
        ),
    );

  gauge("repositories", "Repositories, by state.", ["state"], () =>
    Object.entries(countByState(hub)).map(([state, count]) => [{ state }, count]),
  );
  gauge("slots", "Tasks that can run at once.", [], () => hub.workers().map(({ slots }) => [{}, slots]));
  gauge("quota_left", "What is left of GitHub's hourly quota.", ["resource"], () =>
    hub.quotas().map(({ resource, left }) => [{ resource }, left]),
  );
  gauge("resident_memory_bytes", "The dashboard's memory.", [], () => [[{}, process.memoryUsage.rss()]]);
  perRepository("tasks_running", "Tasks that are running.", [], ({ running }) => [[{}, running.length]]);
  perRepository(
    "items",
    "Items on the board, by column and by whose turn it is.",
    ["column", "turn"],
    ({ seen }) =>
      (seen?.plan.items ?? []).map(({ reason }) => [
        { column: REASONS[reason].column, turn: REASONS[reason].turn },
        1,
      ]),
  );
  perRepository("last_tick_timestamp_seconds", "When the board was last read.", [], ({ seen }) =>
    seen ? [[{}, seen.plan.at / SECOND]] : [],
  );
}

function addCounters(registry: Registry, hub: Hub): void {
  const counter = (name: string, help: string, ...more: string[]) =>
    new Counter({
      name: `repo_ai_${name}_total`,
      help,
      labelNames: ["repository", ...more],
      registers: [registry],
    });
  const ticks = counter("ticks", "Ticks.");
  const tasks = counter("tasks", "Tasks that ended.", "role", "outcome");
  const writes = counter("writes", "Writes to GitHub.", "state");
  const troubles = counter("troubles", "Outages and limits that were waited out.");
  hub.subscribe(({ repository, event }) => {
    if (event?.kind === "board") ticks.inc({ repository });
    if (event?.kind === "finished")
      tasks.inc({ repository, role: event.task.role, outcome: event.outcome.kind });
    if (event?.kind === "wrote") writes.inc({ repository, state: event.outcome.state });
    if (event?.kind === "trouble") troubles.inc({ repository });
  });
}
