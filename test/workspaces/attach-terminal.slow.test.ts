import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, resultOf } from "../cli/output.ts";
import { needsSandbox } from "../faults/needs-sandbox.ts";
import { useClaude } from "../faults/use-claude.ts";
import { write } from "../support/scripted-model.ts";
import { test } from "../world/world.ts";
import { inTerminal } from "./terminal.ts";

test("a person joins a working agent's conversation, and what they make of it becomes a reviewed pull request", {
  timeout: 180_000,
}, async ({ world, skip }) => {
  needsSandbox({ skip });
  const folder = join(world.worktreesDir, "ai-1-add-a-greeting");
  const model = await useClaude(world, ({ latest, turn }) => {
    if (latest.includes("Add a farewell too"))
      return turn === 0
        ? { tools: [write(join(folder, "farewell.txt"), "bye\n")] }
        : { text: "The farewell is in." };
    if (!latest.includes("Add a greeting")) return { text: "Noted." };
    return turn === 0 ? { tools: [write(join(folder, "greeting.txt"), "hello\n")] } : new Promise(() => {});
  });
  world.configure({ checkCommand: "test -f farewell.txt" });
  world.passCi();
  const issue = world.ready();
  world.cli(["run"]);
  await eventually(() => model.requests.some(({ turn }) => turn === 1)).toBe(true);

  const terminal = await inTerminal(world, { skip }, ["workspace", "attach", String(issue)]);
  await terminal.shows("greeting.txt");
  expect(world.github.issue(issue).labels).toContain("holding");
  await terminal.type("Add a farewell too");
  await terminal.shows("The farewell is in.");
  await terminal.type("/exit");
  await terminal.shows(/Published \w+ for #1[\s\S]*exit 0/);

  const joined = model.requests.find(
    ({ latest, tools }) => latest.includes("farewell too") && tools.length > 0,
  );
  expect(joined.session).toBe(model.requests[0].session);
  expect(joined.body).not.toContain(world.github.tokens.owner);
  await eventually(() => world.pullsOf(issue)[0]?.labels).toContain("merge-ready");
  const [{ headSha }] = world.pullsOf(issue);
  expect(["greeting.txt", "farewell.txt"].map((path) => world.github.file(path, headSha))).toEqual([
    "hello\n",
    "bye\n",
  ]);
  expect(world.ledger().jobs[issue].verdicts.map(({ holdsFor }) => holdsFor)).toEqual([headSha, headSha]);
});

test("a killed terminal leaves the issue on hold, and the next shell hands back both sessions' work", {
  timeout: 180_000,
}, async ({ world, skip }) => {
  const { issue, pull } = await world.reviewedPull();
  const folder = join(world.worktreesDir, world.worktrees()[0]);
  const reviewed = world.github.pull(pull).headSha;
  const args = ["workspace", "attach", String(pull), "--shell", "--no-sandbox"];

  const first = await inTerminal(world, { skip }, args);
  await first.shows("You are in");
  await first.type("echo mine > mine.txt");
  await eventually(() => existsSync(join(folder, "mine.txt"))).toBe(true);
  const rival = await world.cli([...args, "--json"]);
  expect(JSON.parse(rival.stderr).error.code).toBe("workspace-busy");
  first.kill();
  const agent = async () => resultOf(await world.cli(["workspace", "status", String(issue), "--json"])).agent;
  await eventually(agent).toMatchObject({ detail: expect.stringContaining("on hold") });
  expect(world.github.pull(pull).headSha).toBe(reviewed);

  const second = await inTerminal(world, { skip }, args);
  await second.shows("You are in");
  await second.type("exit");
  await second.shows(/Published[\s\S]*exit 0/);
  await world.settle();

  const { headSha } = world.github.pull(pull);
  expect(world.github.file("mine.txt", headSha)).toBe("mine\n");
  expect(world.tasks("review").map(({ head }) => head)).toEqual([reviewed, reviewed, headSha, headSha]);
  expect(world.ledger().jobs[issue].rounds).toBe(0);
});

test("stop asks first, and start resumes the very conversation", { timeout: 180_000 }, async ({
  world,
  skip,
}) => {
  const folder = join(world.worktreesDir, "ai-1-add-a-greeting");
  const model = await useClaude(world, ({ latest, turn }) => {
    if (latest.includes("earlier run")) return { answer: { outcome: "done", summary: "Greets." } };
    return turn === 0 ? { tools: [write(join(folder, "greeting.txt"), "hello\n")] } : new Promise(() => {});
  });
  const issue = world.ready();
  await world.start();
  await eventually(() => model.requests.some(({ turn }) => turn === 1)).toBe(true);

  const terminal = await inTerminal(world, { skip }, ["workspace", "stop", String(issue)]);
  await terminal.shows("An agent is mid-turn");
  await terminal.press("y");
  await terminal.shows(/What stays behind:[\s\S]*1 uncommitted file[\s\S]*a hold on #1[\s\S]*exit 0/);
  expect(await world.status(issue)).toMatchObject({ reason: "held" });
  resultOf(await world.cli(["workspace", "start", String(issue), "--json"]));

  await eventually(() => world.pullsOf(issue)).toHaveLength(1);
  const builders = model.requests.filter(({ role }) => role === "implement");
  expect(new Set(builders.map(({ session }) => session)).size).toBe(1);
  expect(builders.at(-1).latest).toContain("earlier run");
});
