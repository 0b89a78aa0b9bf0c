import { expect } from "vitest";
import { test } from "../fleet/fleet-test.ts";
import { done } from "../world/agents.ts";

test("a fleet's workers build and review attempts, and one is published", { timeout: 300_000 }, async ({
  world,
  fleet,
}) => {
  world.agents.on("implement", ({ task, write }) => {
    write({ "src/answer.js": task.workspace.endsWith("try-2") ? "short\n" : "much\nlonger\n" });
    return done();
  });
  const issue = world.ready("Answer", { labels: ["ai-attempts:2"] });
  const dashboard = await fleet.dashboard();
  await Promise.all(["one", "two"].map((name) => dashboard.worker(name)));

  await world.until(() => world.pullsOf(issue)[0]?.reviews.length === 2);

  const [pull, ...others] = world.pullsOf(issue);
  expect([world.github.file("src/answer.js", pull.headSha), others]).toEqual(["short\n", []]);
  expect([world.tasks("implement").length, world.tasks("review").length]).toEqual([2, 4]);
});
