import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { LoopError } from "../core/errors.ts";
import { trendOf } from "../core/seeing/trend.ts";
import type { Hub } from "../loop/hub/hub.ts";
import { readScreenshot } from "../loop/read-change.ts";
import { findSnapshots } from "../loop/workspaces/snapshots.ts";
import { refuse } from "./access.ts";
import { viewDiff, viewIssue } from "./issue.ts";
import { badRequest, type Fields, give, textOf } from "./orders.ts";
import { nowOf, type Overview } from "./overview.ts";
import { streamLog, streamOverview } from "./streams.ts";
import type { SnapshotView } from "./wire.ts";

const LARGEST_BODY = 64 * 1024;
/** The ledger keeps no more. */
const MOST_DAYS = 90;

const REPOSITORY = "/repositories/:owner/:name";
const ISSUE = `${REPOSITORY}/issues/:number{[0-9]+}`;

/** No GET asks GitHub anything. */
export function apiOf(hub: Hub, overview: Overview): Hono {
  const api = new Hono();
  api.use(
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: (c) => refuse(c, 413, "too-large", "The request is larger than 64 KB.", "Send less text."),
    }),
  );

  api.get("/events", (c) => streamOverview(c, hub, overview));
  api.get("/trend", (c) => {
    const { repository, days = "30" } = c.req.query();
    if (!/^[1-9]\d?$/.test(days) || Number(days) > MOST_DAYS)
      throw badRequest(`\`days\` must be 1 to ${MOST_DAYS}.`);
    const chosen = hub.tenants().filter(({ name }) => !repository || name === repository);
    const ledgers = chosen.flatMap(({ loop }) => loop?.ledger.last() ?? []);
    return c.json(trendOf(ledgers, Number(days), nowOf(hub)));
  });

  api.post("/repositories", async (c) => {
    const { name } = await hub.add(textOf(await readFields(c), "name") ?? "");
    return c.json({ name });
  });
  api.delete(REPOSITORY, async (c) => {
    const { name } = tenantOf(hub, c);
    await hub.remove(name);
    return c.json({ name });
  });
  api.post(`${REPOSITORY}/orders`, async (c) => {
    const { tenant, loop } = runningOf(hub, c);
    const fields = await readFields(c);
    return c.json(await give(loop, fields).finally(() => tenant.wake()));
  });

  api.get(ISSUE, (c) => {
    const { snapshot, number, job } = issueOf(hub, overview, c);
    return c.json(viewIssue(snapshot, number, job));
  });
  api.get(`${ISSUE}/log`, (c) => {
    const { loop, number } = issueOf(hub, overview, c);
    return streamLog(c, loop, number);
  });
  api.get(`${ISSUE}/diff`, async (c) => {
    const { loop, job } = issueOf(hub, overview, c);
    return c.json(await viewDiff(loop, job));
  });
  api.get(`${ISSUE}/screenshots/:file`, async (c) => {
    const { loop, job } = issueOf(hub, overview, c);
    const gallery = job?.evidence?.gallery;
    const image = gallery && (await readScreenshot(loop, gallery, c.req.param("file")));
    if (image) return c.body(new Uint8Array(image), 200, { "Content-Type": "image/png" });
    return refuse(c, 404, "not-found", "This image is not on this machine.", "The pull request has it.");
  });
  api.get(`${ISSUE}/snapshots`, async (c) => {
    const { loop, number } = issueOf(hub, overview, c);
    return c.json<SnapshotView[]>(await findSnapshots(loop.git, number));
  });
  return api;
}

function tenantOf(hub: Hub, c: Context) {
  const wanted = `${c.req.param("owner")}/${c.req.param("name")}`;
  const tenant = hub.tenants().find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (tenant) return tenant;
  throw new LoopError("not-found", `This dashboard does not run ${wanted}.`, {
    hint: "Add it under Repositories.",
  });
}

function runningOf(hub: Hub, c: Context) {
  const tenant = tenantOf(hub, c);
  const { name, loop, seen, problem } = tenant;
  if (loop && seen) return { tenant, loop, snapshot: seen.snapshot };
  throw new LoopError("not-running", problem?.message ?? `${name} is still starting.`, {
    hint: problem?.hint ?? "Try again in a moment.",
    temporary: true,
  });
}

function issueOf(hub: Hub, overview: Overview, c: Context) {
  const running = runningOf(hub, c);
  const number = Number(c.req.param("number"));
  const job = running.loop.ledger.last().jobs[number];
  return { ...running, number, job: job && overview.archiveOf(running.tenant.name).restore(job) };
}

async function readFields(c: Context): Promise<Fields> {
  const body: unknown = await c.req.json().catch(() => undefined);
  if (typeof body !== "object" || body === null)
    throw badRequest("The request's body must be a JSON object.");
  return body as Fields;
}
