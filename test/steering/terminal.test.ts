import { expect } from "vitest";
import { DAY, HOUR } from "../../src/core/time.ts";
import { errorOf, resultOf } from "../cli/output.ts";
import { test } from "../world/world.ts";

const order = (world, ...args) => world.cli([...args.map(String), "--json"]);
const give = async (world, ...args) => resultOf(await order(world, ...args));
const refused = async (world, ...args) => errorOf(await order(world, ...args));
const unmet = ({ checklist }) => checklist.filter(({ met }) => !met).map(({ name }) => name);
const wordsOf = (remarks) => remarks.map(({ body }) => body);

test("start jumps the queue, and pause and resume decide when anything starts", async ({ world }) => {
  world.configure({ maxInFlight: 1 });
  const urgent = world.ready("Urgent", { labels: ["p0"] });
  const late = world.github.owner.openIssue({ title: "Late", body: "Please." });
  const pickups = async () => (await world.tick()).pickups.map(({ number }) => number);

  await give(world, "start", `#${late}`);
  expect(await pickups()).toEqual([late]);

  await give(world, "pause", late, "--until", "3h");
  expect(await pickups()).toEqual([urgent]);

  await give(world, "pause", "--engine", "command");
  world.github.clock.advance(4 * HOUR);
  expect(await world.status(late)).toMatchObject({ reason: "paused" });

  await give(world, "resume");
  expect(await pickups()).toEqual([late]);
  expect(await refused(world, "pause", "--until", "tomorrow")).toMatchObject({ exitCode: 2 });
});

test("a hold stops the agent, frees its slot and ends by itself, or with unhold", async ({ world }) => {
  const { github } = world;
  world.configure({ maxInFlight: 1 });
  const [held, next] = [world.ready("Held"), world.ready("Next")];
  await world.apply({ claim: 1 });

  await give(world, "hold", held, "--reason", "Waits for the design", "--until", "2d");

  const plan = await world.tick();
  expect(plan).toMatchObject({ agents: 0, pickups: [{ number: next }] });
  expect(plan.items[0]).toMatchObject({ reason: "held", detail: expect.stringContaining("the design") });
  expect(await refused(world, "retry", held)).toMatchObject({ exitCode: 1, code: "order-refused" });

  await give(world, "hold", next, "--reason", "Not yet");
  github.clock.advance(2 * DAY + HOUR);
  await world.apply();
  expect(github.issues().map(({ labels }) => labels.includes("holding"))).toEqual([false, true]);

  await give(world, "unhold", next);
  expect(github.issue(next).labels).toEqual(["ai-ready"]);
});

test("message --now interrupts the agent, which goes on from its work and uses no attempt", async ({
  world,
}) => {
  const issue = world.ready();
  const hung = world.agents.hang("implement", ({ write }) => write({ "src/half.js": "half\n" }));
  const secret = world.github.tokens.owner;
  await world.start();
  await hung.started;

  await give(world, "message", issue, `Use tabs, and ${secret}.`, "--now");
  await world.until(() => world.pullsOf(issue).length > 0);

  expect(world.tasks("implement").map(({ feedback }) => wordsOf(feedback))).toEqual([
    [],
    ["Use tabs, and [redacted]."],
  ]);
  expect(world.tasks("implement")[1].prompt).toMatch(/Your earlier run[\s\S]*Use tabs/);
  expect(world.github.paths(world.pullsOf(issue)[0].headSha)).toContain("src/half.js");
  expect(world.ledger().jobs[issue].attempts).toBe(0);
  expect(JSON.stringify(world.ledger())).not.toContain(secret);
});

test("retry, override, send-back and review each start the tasks that they name", async ({ world }) => {
  world.agents.once("implement", { outcome: "blocked", summary: "No network." });
  const issue = world.ready();
  await world.settle();

  expect(await refused(world, "override", issue, "--engine", "sh -c id")).toMatchObject({
    exitCode: 2,
    hint: "Choose from: command, claude, codex, gemini, opencode.",
  });
  await give(world, "override", issue, "--model", "large");
  await give(world, "retry", issue);
  expect(world.github.issue(issue).labels).toEqual(["ai-wip"]);
  await world.settle();
  expect(world.tasks("implement").map(({ override }) => override)).toEqual([undefined, { model: "large" }]);

  await give(world, "send-back", world.pullsOf(issue)[0].number, "--message", "Rename it.");
  await world.settle();
  expect(world.tasks("fix").map(({ feedback }) => wordsOf(feedback))).toEqual([["Rename it."]]);
  expect(wordsOf(world.tasks("review").at(-1).remarks)).toEqual(["Rename it."]);

  await give(world, "review", issue);
  expect((await world.tick()).reviews.map(({ role }) => role)).toEqual(["review-code", "review-sec"]);
});

test("land merges only what landable passes, and sync brings the base in", async ({ world }) => {
  const { github } = world;
  const { issue, pull } = await world.reviewedPull();
  github.owner.commit("main", { "other.txt": "other\n" });
  github.addRuleset({ requiredChecks: ["ci"] });

  const refusal = resultOf(await order(world, "land", issue), 1);
  expect(unmet(refusal)).toEqual(["CI passed on this head", "Tested with the latest base"]);

  expect(await give(world, "sync", issue)).toMatchObject({ state: "done", conflicts: [] });
  world.ci(pull);
  expect(await give(world, "landable", pull)).toMatchObject({ landable: true });
  expect(github.pull(pull).state).toBe("open");

  await give(world, "land", issue);
  expect([github.pull(pull).state, github.issue(issue).state]).toEqual(["merged", "closed"]);
  expect(await give(world, "land", issue)).toMatchObject({ state: "already" });
});

test("sync lists the files that conflict", async ({ world }) => {
  const { issue } = await world.reviewedPull();
  world.github.owner.commit("main", { [`src/issue-${issue}.js`]: "other\n" });

  expect(await give(world, "sync", issue)).toMatchObject({ conflicts: [`src/issue-${issue}.js`] });
  expect(await world.status(issue)).toMatchObject({ reason: "to-resolve" });
  expect(await refused(world, "sync", 99)).toMatchObject({ code: "no-such-issue" });
});
