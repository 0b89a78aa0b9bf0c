import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { MINUTE } from "../../src/core/time.ts";
import { changeList, LIST_FILE } from "../../src/loop/hub/repository-list.ts";
import { needsSandbox } from "../faults/needs-sandbox.ts";
import { test } from "./house.ts";
import { measureIdle } from "./idle.ts";

const QUESTION = { outcome: "question", summary: "Which one?" };

test("two repositories take turns at one slot, while a third is broken and a fourth hangs", async ({
  world,
  house,
}) => {
  const [api, web] = ["api", "web"].map((name) =>
    house.addRepository(name, {}, { "AGENTS.md": `Rules of ${name}.` }),
  );
  const broken = house.addRepository("broken", { maxAgents: "many" });
  const stuck = house.addRepository("stuck");
  let release;
  const released = new Promise((resolve) => (release = resolve));
  world.github.faults.before(({ path }) => path.includes("/stuck.git") && released.then(() => {}));
  for (const repository of [api, api, api, web, web, broken])
    house.ready(repository, `Task ${repository.issues().length}`);
  world.agents.on("implement", QUESTION);
  const first = world.agents.hang("implement");
  const hub = await house.open({ slots: 1 });

  await Promise.all([api, broken, stuck].map(({ repo }) => hub.add(repo)));
  await first.started;
  await hub.add(web.repo);
  await world.until(() => hub.tenant(web).state === "running");
  expect(world.agents.runs).toHaveLength(1);
  first.finish(QUESTION);
  await world.until(() => world.agents.runs.length === 5);

  const tasks = world.tasks("implement");
  expect(tasks.map(({ repository }) => repository)).toEqual(
    [api, web, api, web, api].map(({ repo }) => repo),
  );
  expect(tasks[1].prompt).toContain("Rules of web.");
  expect(hub.tenant(broken)).toMatchObject({
    state: "broken",
    problem: { message: expect.stringContaining("maxAgents") },
  });
  expect(hub.tenant(stuck).state).toBe("starting");
  expect(hub.quotas().map(({ resource }) => resource)).toEqual(["graphql", "rest"]);

  release();
  broken.owner.commit("main", { ".repo-ai.json": house.config() });
  hub.tenant(broken).wake();
  await world.until(
    () => world.agents.runs.length === 6 && hub.tenants().every(({ state }) => state === "running"),
  );
});

test("new settings apply without stopping an agent, and removing a repository loses none of its work", async ({
  world,
  house,
}) => {
  const api = house.addRepository("api", { maxInFlight: 1 });
  const configure = (text, more = {}) => api.owner.commit("main", { ".repo-ai.json": text, ...more });
  const issue = house.ready(api, "First");
  house.ready(api, "Second");
  const first = world.agents.hang("implement", ({ write }) => write({ "draft.txt": "half done" }));
  const hub = await house.open();
  await hub.add(api.repo);
  await first.started;

  configure("{ broken");
  await world.until(() => hub.tenant(api).state === "broken");
  expect(hub.tenant(api).running).toHaveLength(1);

  world.agents.once("implement", QUESTION);
  configure(house.config({ maxInFlight: 2 }), { "CLAUDE.md": "Newer rules." });
  await world.until(() => api.issue(2).labels.includes("ai-blocked"));
  expect(world.tasks("implement").map(({ prompt }) => prompt.includes("Newer rules."))).toEqual([
    false,
    true,
  ]);
  expect(hub.tenant(api)).toMatchObject({
    state: "running",
    running: [{ task: { issue: { number: issue } } }],
  });

  writeFileSync(join(house.dataDir, LIST_FILE), "{ half a fi");
  await world.until(() => hub.warnings.length > 0);
  expect(hub.tenants()).toHaveLength(1);
  writeFileSync(join(house.dataDir, LIST_FILE), '{"version": 1, "repositories": []}');
  await world.until(() => hub.tenants().length === 0);

  const again = world.agents.hang("implement");
  await hub.add(api.repo);
  expect((await again.started).read("draft.txt")).toBe("half done");
});

test("a limit that one repository meets silences all that share its token, and a revoked one heals", async ({
  world,
  house,
}) => {
  const [api, web] = ["api", "web"].map((name) => house.addRepository(name));
  const hub = await house.open();
  await Promise.all([api, web].map(({ repo }) => hub.add(repo)));
  await world.until(() => hub.tenants().every(({ state }) => state === "running"));

  const gone = world.github.faults.inject(
    { path: "/api.git" },
    { type: "status", status: 404 },
    { times: Infinity },
  );
  hub.tenant(api).wake();
  await world.until(() => hub.tenant(api).state === "broken");
  gone.remove();
  await world.until(() => hub.tenant(api).state === "running");

  world.github.faults.inject({ path: "/repos/owner/api/" }, { type: "secondary-limit", retryAfter: 600 });
  await world.until(() => hub.tenant(web).problem?.message.includes("rate limit"));
  expect(hub.tenant(web).loop.github.pausedUntil()).toBe(hub.tenant(api).loop.github.pausedUntil());
});

test("in a checkout: the page's address, status, hooks, webhooks, health and metrics", async ({
  world,
  house,
}) => {
  const { github } = world;
  const heard = join(world.home, "heard");
  world.configure({ pollSeconds: 3600, hooks: { "needs-person": `cat >> ${heard}` } });
  world.agents.on("implement", QUESTION);
  github.owner.commit("main", { "AGENTS.md": "Rules on the default branch." });
  const checkoutState = () =>
    Promise.all([world.git("status", "--porcelain"), world.git("rev-parse", "HEAD", "origin/main")]);
  const before = await checkoutState();
  const secretFile = join(world.home, "secret");
  writeFileSync(secretFile, "made-up-secret\n");
  const env = { REPO_AI_WEBHOOK_SECRET_FILE: secretFile, REPO_AI_DATA: house.dataDir };
  const dashboard = world.cli(["dashboard", "--port", "0", "--no-sandbox", "--json"], { env });
  const { url, link } = JSON.parse(await new Promise((resolve) => dashboard.stdout.once("data", resolve)));
  const health = async () => (await fetch(`${url}/healthz`)).json();
  const untilRunning = (count) =>
    vi.waitUntil(async () => (await health()).repositories.running === count, { timeout: 45_000 });
  await untilRunning(1);

  const webhook = github.addWebhook(`${url}/webhooks/github`, "made-up-secret");
  const issue = world.ready();
  await world.until(() => existsSync(heard) && readFileSync(heard, "utf8").endsWith("\n"));
  for (const delivery of [...webhook.deliveries, ...webhook.deliveries].reverse())
    expect(await webhook.deliver(delivery)).toBe(202);

  const api = house.addRepository("api");
  expect((await world.cli(["repos", "add", "OWNER/api"], { env })).stdout).toBe(
    "owner/api is on the dashboard's list.",
  );
  await untilRunning(2);
  const status = JSON.parse((await world.cli(["status", "--json"], { env: { GH_TOKEN: "" } })).stdout);
  expect(status.items).toMatchObject([{ number: issue, reason: "question" }]);
  expect((await fetch(`${url}/metrics`)).status).toBe(401);
  const headers = { authorization: `Bearer ${link.split("#token=")[1]}` };
  const metrics = await (await fetch(`${url}/metrics`, { headers })).text();
  expect(metrics).toContain('repo_ai_repositories{state="running"} 2');
  expect(metrics).toMatch(
    /repo_ai_tasks_total\{repository="owner\/project",role="implement",outcome="\w+"\} 1\n/,
  );
  await world.cli(["repos", "rm", api.repo], { env });
  await untilRunning(1);

  dashboard.kill("SIGINT");
  expect((await dashboard).exitCode).toBe(0);
  expect(world.tasks("")).toMatchObject([
    { prompt: expect.stringContaining("Rules on the default branch.") },
  ]);
  expect(world.comments(issue)).toHaveLength(1);
  expect(JSON.parse(readFileSync(heard, "utf8"))).toMatchObject({ number: issue });
  expect(await checkoutState()).toEqual(before);
});

test("a quiet repository costs two charged requests a quarter of an hour, and polls stay in their budget", async ({
  world,
  house,
}) => {
  const repositories = 12;
  for (let index = 0; index < repositories; index++) {
    const repository = house.addRepository(`quiet-${index}`, { maxInFlight: 0, pollSeconds: 5 });
    for (let count = 0; count < 20; count++) house.ready(repository);
    await changeList(house.dataDir, repository.repo, () => ({ name: repository.repo }));
  }
  world.github.clock.advance(MINUTE);

  const idle = await measureIdle({ ...world, ...house, repositories, span: 15 * MINUTE });

  expect(idle).toMatchObject({ running: repositories, charged: 2 * repositories, writes: 0, refused: 0 });
  expect(idle.requests / 15).toBeGreaterThan(250);
  expect(idle.busiestMinute).toBeLessThan(450);
}, 180_000);

test("in the sandbox, an agent reads its own worktree and no other clone, nor the data folder", async ({
  world,
  house,
  skip,
  onTestFinished,
}) => {
  needsSandbox({ skip });
  // Outside the home and temporary folders, which are hidden anyway.
  const dataDir = mkdtempSync(join(import.meta.dirname, "../../node_modules/.hub-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const paths = ["README.md", join(dataDir, LIST_FILE), join(dataDir, "repos/owner/web/clone/README.md")];
  const script = `for path in ${paths.join(" ")}; do cat $path >/dev/null 2>&1 && seen="$seen yes" || seen="$seen no"; done
echo "{\\"outcome\\": \\"question\\", \\"summary\\": \\"Read:$seen.\\"}"`;
  const api = house.addRepository(
    "api",
    { engine: { kind: "command", command: ["sh", "agent.sh"] } },
    { "agent.sh": script, "README.md": "Ours." },
  );
  const web = house.addRepository("web", {}, { "README.md": "Private." });
  await changeList(dataDir, api.repo, () => ({ name: api.repo, trusted: true }));
  const hub = await house.open({ dataDir, sandbox: true });
  await hub.add(web.repo);
  await world.until(() => hub.tenant(web).state === "broken");

  const issue = house.ready(api);
  await world.until(() => api.issue(issue).comments.some(({ body }) => body.includes("Read:")));
  await hub.close();

  expect(api.issue(issue).comments.at(-1).body).toContain("Read: yes no no.");
  expect(hub.tenant(web).problem.hint).toContain("repos add owner/web --trust");
});
