import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { NO_USAGE } from "../../src/core/usage.ts";
import { PROTOCOL } from "../../src/loop/consign/protocol.ts";
import { readLogs } from "../../src/loop/task/read-logs.ts";
import { needsSandbox } from "../faults/needs-sandbox.ts";
import { documentedFiles, report } from "../routes/stage.ts";
import { freePort } from "../support/free-port.ts";
import { needsProgram } from "../support/programs.ts";
import { done, pass, writeFiles } from "../world/agents.ts";
import { SECRET } from "./fleet.ts";
import { test } from "./fleet-test.ts";

const logOf = async (world, issue) => readLogs({ gitDir: join(world.root, ".git") }, issue);
const unsandboxed = (...flags) => ({ flags: ["--no-sandbox", ...flags] });

async function pushFiles(world, files) {
  writeFiles(world.root, files);
  await world.git("add", ...Object.keys(files));
  await world.git("commit", "-m", "Add files");
  await world.git("push", world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`), "HEAD");
}

test("a private repository's route, custom roles and CI logs reach the workers that take them", async ({
  openWorld,
  openFleet,
}) => {
  const world = await openWorld();
  const { github, agents } = world;
  await pushFiles(world, documentedFiles());
  github.configure({ private: true });
  agents.on("report-impact", report("Callers break.", { data: { breaking: true, interfaces: null } }));
  agents.on("implement", ({ write }) => write({ "db/migrations/1.sql": "select 1;\n" }) ?? done());
  const dashboard = await (await openFleet(world)).dashboard();
  await Promise.all([
    dashboard.worker("elsewhere", unsandboxed("--repository", "someone/else")),
    dashboard.worker("codex", unsandboxed("--engine", "codex")),
    dashboard.worker("reporter", unsandboxed("--role", "report-impact", "--repository", github.repo)),
  ]);
  const issue = world.ready("Rename sum", { labels: ["API"] });
  await world.until(() => world.comments(issue)[0]?.includes("/ai approve"));
  github.writer.comment(issue, "/ai approve");

  await world.until(() =>
    world.comments(issue)[0].includes(`No worker takes implement with command in ${github.repo}`),
  );
  expect(world.ledger().jobs[issue]).toMatchObject({ claims: [], attempts: 0 });
  await dashboard.worker("any");
  await world.until(() => world.pullsOf(issue).length > 0);
  const { headSha } = world.pullsOf(issue)[0];
  const fail = () =>
    github.reportJob(headSha, { name: "test", conclusion: "failure", log: "Error: expected 2, got 3" });
  github.on("rerun", () => setImmediate(fail));
  await world.until(() => world.tasks("review").length === 3);
  fail();
  await world.until(() => world.tasks("fix").length > 0);

  expect(world.tasks("fix")[0].prompt).toContain("expected 2, got 3");
  expect(world.tasks("implement")[0].handoffs).toMatchObject([{ from: "impact", data: { breaking: true } }]);
  expect(world.tasks("review-migrations")[0].prompt).toContain("Check that each migration can be undone");
  for (const { task, cwd } of agents.runs)
    expect(cwd).toContain(join(world.home, task.role === "report-impact" ? "reporter" : "any"));
  const told = (await logOf(world, issue))
    .filter(({ role }) => role === "report-impact")
    .map(({ text }) => text);
  expect(told).toContain("taken by reporter");
  expect(told.filter((text) => /^Outcome: .*Callers break/.test(text))).toHaveLength(1);
});

test("a hold and a cancellation stop the worker's agent, and its files are kept", async ({
  world,
  fleet,
}) => {
  const dashboard = await fleet.dashboard();
  const worker = await dashboard.worker("only");
  const hung = [1, 2].map(() =>
    world.agents.hang("implement", ({ write }) => write({ "half.txt": "begun\n" })),
  );
  const [held, cancelled] = [world.ready("One"), world.ready("Two")];
  await Promise.all(hung.map(({ started }) => started));
  await world.until(() => world.github.issue(cancelled).labels.includes("ai-wip"));

  world.github.writer.label(held, "holding");
  world.github.writer.unlabel(cancelled, "ai-wip");

  await world.until(() =>
    [held, cancelled].every((issue) => worker.printed().includes(`#${issue} implement released`)),
  );
  const saves = (await world.git("for-each-ref", "--format=%(refname)", "refs/ai-loop/saves")).split("\n");
  expect(saves).toHaveLength(2);
  for (const save of saves) expect(await world.git("show", `${save}:half.txt`)).toBe("begun");
  expect(world.github.pulls()).toEqual([]);
});

test("a sandboxed agent sees no secret, and cannot reach Redis or the dashboard", async ({
  world,
  fleet,
  skip,
}) => {
  needsSandbox({ skip });
  const secretFile = join(world.home, "shared-word");
  writeFileSync(secretFile, SECRET);
  const port = await freePort();
  const reach = (to) => `(exec 3<>/dev/tcp/127.0.0.1/${to}) 2>/dev/null && echo reached ${to}`;
  await pushFiles(world, {
    "agent.sh": `cat >/dev/null
{ env; cat ${secretFile}; ${reach(fleet.redisPort)}; ${reach(port)}; git log --format=%s -1; } 2>&1 | rev > seen.txt
echo '{"outcome":"done","summary":"Looked around."}'
`,
  });
  world.configure({ engine: { kind: "command", command: ["bash", "agent.sh"] } });
  const dashboard = await fleet.dashboard({ port });
  const env = {
    REPO_AI_WORKER_SECRET: undefined,
    REPO_AI_WORKER_SECRET_FILE: secretFile,
    GH_TOKEN: "made-up-stray-token",
  };
  const worker = await dashboard.worker("boxed", { flags: ["--role", "implement"], env });
  const issue = world.ready();
  await world.until(() => /implement (?!started)/.test(worker.printed()));
  expect(worker.printed()).toContain("implement built");
  await world.until(() => world.pullsOf(issue).length > 0);

  // Written backwards, so that no redaction can hide what was seen.
  const seen = [...world.github.file("seen.txt", world.pullsOf(issue)[0].headSha)].reverse().join("");
  expect(seen).toContain("Add files");
  for (const text of [SECRET, "made-up-stray-token", world.env.GH_TOKEN, "redis://", "reached"])
    expect(seen).not.toContain(text);
});

test("a worker's screenshots reach the pull request and the reviewers on another worker", async ({
  world,
  fleet,
  skip,
}) => {
  needsProgram({ skip }, "chromium", "Install Chromium.");
  await pushFiles(world, {
    "web/index.html": "<h1>Before</h1>",
    "web/server.cjs": `require("node:http").createServer((_, reply) => reply.end(require("node:fs").readFileSync("web/index.html"))).listen(process.env.PORT);`,
  });
  world.configure({ previews: [{ name: "shop", paths: ["web"], start: "node web/server.cjs" }] });
  world.agents.on(
    "implement",
    ({ write }) => write({ "web/index.html": "<h1>After</h1>" }) ?? done({ shots: [{ route: "/" }] }),
  );
  const widths = [];
  world.agents.on("review", ({ task }) => {
    widths.push(readFileSync(/after (\S+\.png)/.exec(task.prompt)[1]).readUInt32BE(16));
    return pass();
  });
  const dashboard = await fleet.dashboard();
  await Promise.all([
    dashboard.worker("builder", unsandboxed("--role", "implement")),
    dashboard.worker("reviewer", unsandboxed("--role", "review-code,review-sec")),
  ]);
  const issue = world.ready();

  await expect.poll(() => widths, { timeout: 120_000 }).toEqual([1280, 1280]);
  await world.until(() => /blob\/\w+\/1-after\.png/.test(world.comments(world.pullsOf(issue)[0].number)[0]));
});

test("a worker says what is wrong with its Redis or its secret", async ({ fleet }) => {
  const dashboard = await fleet.dashboard();
  const run = (env) => dashboard.runWorker("w", { env });
  const [unset, away, wrong] = await Promise.all([
    run({ REDIS_URL: undefined }),
    run({ REDIS_URL: `redis://127.0.0.1:${await freePort()}` }),
    run({ REPO_AI_WORKER_SECRET: "another-made-up-secret" }),
  ]);
  expect(unset).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/REDIS_URL is not set.*redis-server/s),
  });
  expect(away).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/cannot be used.*redis-server/s),
  });
  expect(wrong).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("The worker secret is wrong."),
  });
});

test("a pass cannot push, and an unfit upload is a failed attempt", async ({ world, fleet }) => {
  const { url } = await fleet.dashboard();
  const call = (path, password, body?) =>
    fetch(`${url}/fleet/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Basic ${btoa(`worker:${password}`)}` },
      body: body instanceof FormData ? body : body && JSON.stringify(body),
    });
  const issue = world.ready();
  const take = async () => {
    await call("workers/hello", SECRET, {
      protocol: PROTOCOL,
      instance: "i",
      id: "by-hand",
      slots: 1,
      takes: {},
    });
    const hasLedger = world.github.refs("refs/ai-loop/ledger").length > 0;
    const task = hasLedger && world.ledger().jobs[issue]?.claims[0]?.id;
    const reply = await call("workers/take", SECRET, { task, instance: "i" });
    return reply.ok && reply.text();
  };
  const text = await vi.waitUntil(take, { timeout: 60_000, interval: 200 });
  const { pass, task } = JSON.parse(text);
  expect(text).not.toContain(world.env.GH_TOKEN);
  expect((await call("task/git/info/refs?service=git-receive-pack", pass)).status).toBe(403);
  expect((await call("task/save", SECRET)).status).toBe(410);
  expect((await call("task/progress", pass, { log: 1 })).status).toBe(400);
  expect((await call("task/work", pass, {})).status).toBe(400);

  const form = new FormData();
  const outcome = { kind: "built", work: { commit: "a".repeat(40), summary: "", title: "Mine", body: "" } };
  form.set(
    "result.json",
    new Blob([JSON.stringify({ version: 1, task: task.id, number: issue, usage: NO_USAGE, outcome })]),
  );
  for (const name of ["work.bundle", "save.bundle"]) form.set(name, new Blob(["not a bundle"]));
  expect((await call("task/work", pass, form)).status).toBe(200);

  await world.until(() => world.ledger().jobs[issue].attempts === 1);
  expect(world.ledger().jobs[issue].lastFailure).toContain("The git bundle was refused");
  expect((await call("task/work", pass, form)).status).toBe(410);
  expect(world.github.refs("refs/heads/")).toEqual(["refs/heads/main"]);
});

test("a task that waits for a busy worker does not keep another worker idle", async ({ world, fleet }) => {
  const dashboard = await fleet.dashboard();
  await Promise.all([
    dashboard.worker("builder", unsandboxed("--role", "implement", "--slots", "1")),
    dashboard.worker("reviewer", unsandboxed("--role", "review-code,review-sec", "--slots", "1")),
  ]);
  world.agents.hang("implement");
  world.agents.once("implement", ({ write }) => write({ a: "a\n" }) ?? done());
  for (const title of ["Built", "Hangs", "Waits"]) world.ready(title);

  await world.until(() => world.tasks("implement").length === 2);
  await world.until(() => world.tasks("review").length === 2);
  expect(world.tasks("implement")).toHaveLength(2);
});
