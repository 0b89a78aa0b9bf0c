import { expect } from "vitest";
import { changes, done, pass } from "../world/agents.ts";
import { test } from "./fleet-test.ts";

test("a worker runs the steps of bugfix and of research", async ({ world, fleet }) => {
  const { agents } = world;
  agents.on(
    "reproduce",
    ({ write }) => write({ "sum.sh": "grep -q fixed sum.txt\n" }) ?? done({ testCommand: "sh sum.sh" }),
  );
  agents.on("implement", ({ write }) => write({ "sum.txt": "fixed" }) ?? done());
  agents.on("report-viewpoint", done({ summary: "A view." }));
  agents.on("report-synthesis", done({ summary: "Use the one that we have." }));
  const bug = world.ready("Sum is wrong", { labels: ["bug"] });
  const question = world.ready("Which queue?", { labels: ["research"] });
  await (await fleet.dashboard()).worker("only");

  await world.until(() => world.pullsOf(bug).length > 0);
  await world.until(() => world.ledger().jobs[question]?.end?.how === "completed");

  expect(world.pullsOf(bug)[0].body).toMatch(/saw this fail.*saw this pass/s);
  const { comments } = world.github.issue(question);
  expect(comments.filter(({ body }) => body.includes("Use the one that we have."))).toHaveLength(1);
});

/** With one slot each, tasks that run at once are on different clones. */
async function startWorkers(fleet, ids) {
  const dashboard = await fleet.dashboard();
  await Promise.all(ids.map((id) => dashboard.worker(id, { flags: ["--no-sandbox", "--slots", "1"] })));
}

test("attempts are built on different workers, and the best is published", async ({ world, fleet }) => {
  const attemptOf = ({ task }) => task.workspace.at(-1);
  world.agents.on("implement", async (run) => {
    await world.until(() => world.tasks("implement").length === 2);
    return run.write({ "answer.txt": attemptOf(run) }) ?? done();
  });
  world.agents.on("review-code", (run) => (attemptOf(run) === "1" ? changes({ message: "Wrong." }) : pass()));
  await startWorkers(fleet, ["a", "b"]);
  const issue = world.ready("Answer", { labels: ["ai-attempts:2"] });

  await expect.poll(() => world.pullsOf(issue), { timeout: 120_000 }).toHaveLength(1);
  expect(world.github.file("answer.txt", world.pullsOf(issue)[0].headSha)).toBe("2");
  expect(world.tasks("implement")).toHaveLength(2);
});

test("a swarm's parts are built on different workers, and joined", async ({ openWorld, openFleet }) => {
  const manifest = "components:\n  - { name: api, paths: [api] }\n  - { name: rest, paths: [.] }\n";
  const world = await openWorld({ files: { ".repo-ai/components.yml": manifest } });
  const data = { features: [] };
  world.agents.on("mend-component", async ({ task: { step }, write }) => {
    if (!step.part.startsWith("1/")) return { outcome: "no-change", summary: "Nothing is wrong.", data };
    await world.until(() => world.tasks("mend-component").length >= 2);
    return write({ [step.part === "1/api" ? "api/a.js" : "b.js"]: "mended" }) ?? done({ data });
  });
  await startWorkers(await openFleet(world), ["a", "b"]);
  const issue = world.ready("Clean up", { labels: ["route:swarm"] });

  await expect.poll(() => world.tasks("mend-component"), { timeout: 120_000 }).toHaveLength(4);
  const { head } = world.ledger().jobs[issue].change;
  expect(["api/a.js", "b.js"].map((path) => world.github.file(path, head))).toEqual(["mended", "mended"]);
});
