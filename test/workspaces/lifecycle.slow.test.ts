import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { openProject } from "../../src/loop/project.ts";
import { openLocalGit } from "../../src/loop/workspaces/find.ts";
import { pointOutUnused, surveyWorkspaces } from "../../src/loop/workspaces/survey.ts";
import { errorOf, eventually, follow, resultOf } from "../cli/output.ts";
import { needsSandbox } from "../faults/needs-sandbox.ts";
import { done } from "../world/agents.ts";
import { test } from "../world/world.ts";

const workspace = (world, ...args) => world.cli(["workspace", ...args.map(String), "--json"]);
const make = async (world, ...args) => resultOf(await workspace(world, "new", ...args, "--no-sandbox"));

const SERVER =
  "require('net').createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })";

test("a temporary workspace expires unless it is busy, holds work or is kept", async ({ world }) => {
  const made = {};
  for (const name of ["empty", "dirty", "committed", "serving", "kept"])
    made[name] = await make(world, name, "--temp", "3h");
  writeFileSync(join(made.dirty.path, "notes.txt"), "only staged\n");
  await world.git("-C", made.dirty.path, "add", "notes.txt");
  rmSync(join(made.dirty.path, "notes.txt"));
  await world.git("-C", made.committed.path, "commit", "--allow-empty", "-m", "Mine");
  // Started elsewhere, which only Linux sees.
  const cwd = process.platform === "linux" ? world.home : made.serving.path;
  const server = execa(process.execPath, ["-e", SERVER, made.serving.path], { cwd, reject: false });
  onTestFinished(() => void server.kill());
  const port = follow(server.stdout);
  await eventually(port).not.toBe("");
  resultOf(await workspace(world, "keep", "kept"));
  expect(errorOf(await workspace(world, "new", "kept"))).toMatchObject({ code: "workspace-taken" });
  expect(errorOf(await workspace(world, "new", "12"))).toMatchObject({ code: "bad-workspace-name" });
  expect(errorOf(await workspace(world, "new", "--temp", "soon"))).toMatchObject({ exitCode: 2 });

  expect((await world.apply()).removals).toEqual([]);
  world.github.clock.advance(DAY);
  await world.apply();

  const asked = world.github.log.length;
  const offline = async (...args) =>
    resultOf(await world.cli(["workspace", ...args, "--json"], { env: { GH_TOKEN: undefined } }));
  expect((await offline("ls")).workspaces).toMatchObject([
    { name: "committed", unpushed: 1, uncommitted: [] },
    { name: "dirty", unpushed: 0, uncommitted: ["notes.txt"], agent: { state: "idle" } },
    { name: "kept", permanent: true },
    { name: "serving", ports: [{ port: Number(port()), pid: server.pid, sandboxed: false }] },
  ]);
  expect((await offline("ls", "--removed")).removed).toMatchObject([{ name: "empty" }]);
  expect((await offline("stop", "serving")).left.processes).toMatchObject([{ pid: server.pid }]);
  expect(world.github.log).toHaveLength(asked);
});

test("an unused workspace is pointed out once for each spell of disuse", async ({ world }) => {
  const { path } = await make(world, "spike");
  const git = openLocalGit(await openProject({ cwd: world.root, env: world.env }));
  const inDays = (days) => Date.now() + days * DAY;
  const pointedOut = async (days) => pointOutUnused(git, await surveyWorkspaces(git), inDays(days));

  expect([await pointedOut(0.9), await pointedOut(1.1), await pointedOut(2.5)]).toEqual([[], ["spike"], []]);
  writeFileSync(join(path, "later.txt"), "");
  utimesSync(join(path, "later.txt"), new Date(inDays(3)), new Date(inDays(3)));
  expect([await pointedOut(3.5), await pointedOut(4.1)]).toEqual([[], ["spike"]]);
});

test("an agent without an issue asks, is stopped, goes on, and spends from the day's budget", async ({
  world,
}) => {
  world.configure({ budgetDayUsd: 1 });
  world.agents.once("implement", { outcome: "question", summary: "Which colour?", usage: { usd: 0.25 } });
  const asked = await workspace(world, "new", "paint", "--prompt", "Paint it", "--no-sandbox");
  expect(resultOf(asked, 3).agent).toMatchObject({ outcome: "question" });
  const status = world.cli(["workspace", "status", "paint", "-f"]);
  const shown = follow(status.stdout);
  await eventually(shown).toMatch(/needs input for .*Which colour\?/);

  const hung = world.agents.hang("implement", ({ write }) => write({ "paint.txt": "red\n" }));
  const running = workspace(world, "start", "paint", "--prompt", "Red", "--no-sandbox");
  expect((await hung.started).task).toMatchObject({
    prompt: expect.stringMatching(/Paint it[\s\S]*Red/),
    budget: { usd: 0.75 },
  });
  // So it stands if the command is killed.
  expect(world.ledger().today.usd).toBe(1);
  await eventually(shown).toContain("working for");
  expect(resultOf(await workspace(world, "stop", "paint", "--yes"))).toMatchObject({
    interrupted: true,
    left: { uncommitted: ["paint.txt"] },
  });
  expect(resultOf(await running, 3).agent.outcome).toBe("stopped");

  expect(world.ledger().today.usd).toBe(0.25);
  status.kill();
  await status;

  resultOf(await workspace(world, "rm", "paint"));
  resultOf(await workspace(world, "restore", "paint"));
  expect(resultOf(await workspace(world, "keep", "paint")).state).toBe("already");
  resultOf(await world.cli(["pause", "--json"]));
  expect(errorOf(await workspace(world, "start", "paint", "--no-sandbox"))).toMatchObject({ code: "paused" });
  resultOf(await world.cli(["resume", "--json"]));
  world.agents.once("implement", done({ usage: { usd: 0.75 } }));
  expect(resultOf(await workspace(world, "start", "paint", "--no-sandbox")).agent.outcome).toBe("done");
  expect(errorOf(await workspace(world, "start", "paint", "--no-sandbox"))).toMatchObject({
    code: "day-budget",
  });
  expect(await world.git("ls-remote", "--heads", "origin")).toMatch(/^\w+\trefs\/heads\/main$/);
});

test("a port that a sandboxed agent listens on is shown, and the sandbox's own are not", async ({
  world,
  skip,
}) => {
  needsSandbox({ skip });
  world.configure({ engine: { kind: "command", command: [process.execPath, "-e", SERVER] } });
  const port = follow(world.cli(["workspace", "new", "serve", "--prompt", "Serve"]).stderr);
  await eventually(port).toMatch(/^\d+$/m);

  const { ports, agent } = resultOf(await workspace(world, "status", "serve"));

  expect(agent.state).toBe("working");
  expect(ports).toMatchObject([
    { port: Number(/^\d+$/m.exec(port())[0]), sandboxed: process.platform === "linux" },
  ]);
  resultOf(await workspace(world, "stop", "serve", "--yes"));
});

test("adopt copies a worktree or a branch, leaves the original alone, and an issue's agent goes on from it", async ({
  world,
}) => {
  const mine = join(world.home, "my work");
  await world.git("worktree", "add", "-b", "feature/x", mine);
  writeFileSync(join(mine, "committed.txt"), "one\n");
  await world.git("-C", mine, "add", ".");
  await world.git("-C", mine, "commit", "-m", "Begin");
  writeFileSync(join(mine, "loose.txt"), "staged\n");
  await world.git("-C", mine, "add", ".");
  writeFileSync(join(mine, "loose.txt"), "two\n");
  const original = () => world.git("-C", mine, "status", "--porcelain=2", "--branch");
  const before = await original();
  const adopt = (...args) => workspace(world, "adopt", ...args, "--no-sandbox");

  const copy = resultOf(await adopt(mine));
  expect(readFileSync(join(copy.path, "loose.txt"), "utf8")).toBe("two\n");
  expect(await world.git("-C", copy.path, "show", ":loose.txt")).toBe("staged");
  const beside = join(world.worktreesDir, "beside");
  await world.git("worktree", "add", "-b", "beside", beside, "feature/x");
  writeFileSync(join(beside, "notes.txt"), "");
  expect(resultOf(await adopt(beside))).toMatchObject({ path: beside, copied: false });
  expect(resultOf(await workspace(world, "ls")).workspaces).toMatchObject([
    { name: "beside", branch: "beside", uncommitted: ["notes.txt"], unpushed: 1, permanent: true },
    { name: "my-work", uncommitted: ["loose.txt"], unpushed: 1, permanent: true },
  ]);
  const branch = resultOf(await adopt("feature/x"));
  expect(["committed.txt", "loose.txt"].map((file) => existsSync(join(branch.path, file)))).toEqual([
    true,
    false,
  ]);
  expect(errorOf(await adopt("nowhere"))).toMatchObject({ code: "no-source", exitCode: 2 });

  const issue = world.ready();
  resultOf(await adopt(mine, "--issue", issue));
  await world.settle();

  const [{ headSha }] = world.pullsOf(issue);
  expect(["committed.txt", "loose.txt"].map((file) => world.github.file(file, headSha))).toEqual([
    "one\n",
    "two\n",
  ]);
  expect(await original()).toBe(before);
});
