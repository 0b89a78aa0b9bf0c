import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect } from "vitest";
import { eventually } from "../cli/output.ts";
import { test } from "../world/world.ts";
import { TOKEN } from "./scene.ts";

async function startDashboard(world) {
  const env = { REPO_AI_DASHBOARD_TOKEN: TOKEN };
  const child = world.cli(["dashboard", "--port", "0", "--no-sandbox", "--json"], { env });
  const { url } = JSON.parse((await once(createInterface(child.stdout), "line"))[0]);
  const get = (path) => fetch(`${url}/api/${path}`, { headers: { authorization: `Bearer ${TOKEN}` } });
  return { get, stop: () => child.kill("SIGTERM") && child };
}

test("merged work keeps its title, diff and verdicts, also after a restart", async ({ world }) => {
  const title = "Say “hello” in C++";
  world.passCi();
  const issue = world.ready(title);
  const first = await startDashboard(world);
  await world.until(() => world.pullsOf(issue)[0]?.labels.includes("merge-ready"));
  world.github.owner.merge(world.pullsOf(issue)[0].number);
  await world.until(() => world.ledger().jobs[issue].end?.tidied);
  await first.stop();

  const { get } = await startDashboard(world);
  const read = async (part) => (await get(`repositories/${world.github.repo}/issues/${issue}${part}`)).json();
  await eventually(async () => (await read("")).verdicts).toMatchObject([
    { verdict: "pass", current: true },
    { verdict: "pass", current: true },
  ]);
  expect((await read("/diff")).files.map(({ path }) => path)).toEqual(world.pullsOf(issue)[0].files);
  const events = (await get("events")).body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toContain(title);
  await events.cancel();
}, 120_000);
