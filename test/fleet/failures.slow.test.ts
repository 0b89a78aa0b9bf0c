import { expect } from "vitest";
import { readLogs } from "../../src/loop/task/read-logs.ts";
import { done } from "../world/agents.ts";
import { test } from "./fleet-test.ts";

const isReviewed = (world, issue) => world.pullsOf(issue)[0]?.labels.includes("ai-ok-code");

test("a task outlives an emptied Redis and a killed worker, and is published once", async ({
  world,
  openFleet,
}) => {
  const fleet = await openFleet(world, { stallSeconds: 6 });
  const dashboard = await fleet.dashboard();
  const hung = world.agents.hang("implement", ({ write }) => write({ "half.txt": "begun\n" }));
  const first = await dashboard.worker("first");
  const issue = world.ready();
  await hung.started;
  await dashboard.worker("second");
  await expect
    .poll(() => world.git("for-each-ref", "refs/ai-loop/saves"), { timeout: 45_000, interval: 500 })
    .not.toBe("");
  await fleet.flushRedis();
  await first.kill();
  await world.until(() => world.tasks("implement").length === 2);
  await fleet.restartRedis();

  await world.until(() => isReviewed(world, issue));
  expect(world.pullsOf(issue)).toHaveLength(1);
  expect(world.github.file("half.txt", world.pullsOf(issue)[0].headSha)).toContain("begun");
  expect(new Set(world.tasks("implement").map(({ id }) => id)).size).toBe(1);
  expect(world.ledger().jobs[issue].lapsed).toMatchObject([{ reservedUsd: 10 }]);
});

test("a dead worker's task is paid for, even if no other takes it over", async ({ world, openFleet }) => {
  world.configure({ budgetTaskUsd: 4, budgetIssueUsd: 4 });
  const dashboard = await (await openFleet(world, { stallSeconds: 6 })).dashboard();
  const hung = world.agents.hang("implement");
  const first = await dashboard.worker("first");
  const issue = world.ready();
  await hung.started;
  await first.kill();
  await world.until(() => world.ledger().jobs[issue].claims.length === 0);
  await dashboard.worker("second");

  await world.until(() => world.ledger().jobs[issue].stop);
  expect(world.ledger().jobs[issue].stop).toMatchObject({
    reason: "issue-budget",
    detail: expect.stringContaining("$4.00 more went to runs that never reported"),
  });
  expect(world.tasks("implement")).toHaveLength(1);
});

test("tasks that end or run on while the dashboard is dead are paid for once, with their logs", async ({
  world,
  fleet,
}) => {
  const dashboard = await fleet.dashboard();
  const hung = ["a", "b"].map((name) =>
    world.agents.hang("implement", ({ write }) => write({ [name]: "text\n" })),
  );
  await dashboard.worker("only");
  const issues = [world.ready("One"), world.ready("Two")];
  await Promise.all(hung.map(({ started }) => started));
  await dashboard.kill();
  hung[0].finish(done({ usage: { usd: 0.25 } }));
  const again = await fleet.dashboard({ port: dashboard.port });
  await world.until(() => world.github.pulls().length === 1);
  hung[1].finish(done({ usage: { usd: 0.25 } }));

  await world.until(() => issues.every((issue) => isReviewed(world, issue)));
  expect(world.tasks("implement")).toHaveLength(2);
  expect(world.github.pulls()).toHaveLength(2);
  for (const issue of issues) {
    expect(world.ledger().jobs[issue]).toMatchObject({ spend: { usd: 0.25 }, attempts: 0, lapsed: [] });
    const log = await readLogs({ gitDir: `${world.root}/.git` }, issue);
    expect(log.filter(({ text }) => text.startsWith('Outcome: {"kind":"built"'))).toHaveLength(1);
  }
  expect(again.printed()).not.toMatch(/orphan/i);
});

test("a result that the dashboard had taken but not recorded is published by the next", async ({
  world,
  fleet,
}) => {
  const dashboard = await fleet.dashboard();
  const hung = world.agents.hang("implement", ({ write }) => write({ a: "text\n" }));
  const worker = await dashboard.worker("only");
  const issue = world.ready();
  await hung.started;
  const outage = world.github.faults.inject(
    { kind: "git", write: true },
    { type: "status", status: 503 },
    { times: Infinity },
  );
  hung.finish(done());
  await world.until(() => worker.printed().includes("implement built"));
  await Promise.all([dashboard.kill(), worker.kill()]);
  expect(world.pullsOf(issue)).toEqual([]);
  outage.remove();
  await fleet.dashboard();

  await world.until(() => world.pullsOf(issue).length === 1);
  expect(world.tasks("implement")).toHaveLength(1);
});

test("two dashboards on one Redis run each task once", async ({ world, fleet }) => {
  const dashboards = await Promise.all([
    fleet.dashboard(),
    fleet.dashboard({ on: await world.addMachine() }),
  ]);
  await Promise.all(
    dashboards.map((one, index) => one.worker(`w${index}`, { flags: ["--no-sandbox", "--slots", "1"] })),
  );
  const hung = [
    world.agents.hang("implement", ({ write }) => write({ a: "a\n" })),
    world.agents.hang("implement", ({ write }) => write({ b: "b\n" })),
  ];
  const issues = [world.ready("One"), world.ready("Two")];
  // With one slot each, both dashboards are at work.
  await Promise.all(hung.map(({ started }) => started));
  for (const { finish } of hung) finish(done());

  const reviews = (issue) => world.pullsOf(issue).flatMap((pull) => pull.reviews);
  await world.until(() => issues.every((issue) => reviews(issue).length >= 2));
  expect(world.rolesStarted().toSorted()).toEqual(
    ["implement", "review-code", "review-sec"].flatMap((role) => [role, role]),
  );
  for (const issue of issues) {
    expect(world.pullsOf(issue)).toHaveLength(1);
    expect(reviews(issue)).toHaveLength(2);
    expect(world.comments(issue)).toHaveLength(1);
  }
});
