import { expect } from "vitest";
import { errorOf, resultOf } from "../cli/output.ts";
import { done } from "../world/agents.ts";
import { test } from "../world/world.ts";

const cli = (world, ...args) => world.cli([...args.map(String), "--json"]);
const shell = (world, number, input) =>
  world.cli(["workspace", "attach", String(number), "--shell", "--no-sandbox", "--json"], { input });
const writeTest = ({ write }) =>
  write({ "test/sum.sh": "grep -q fixed src/sum.txt\n" }) ?? done({ testCommand: "sh test/sum.sh" });

test("a writer does the threat notes, and the merge is still a person's", async ({ world }) => {
  const { github, agents } = world;
  agents.on("report-threats", { outcome: "blocked", summary: "I cannot see the gateway." });
  const issue = world.ready("Escape the name", { labels: ["security"] });
  await world.settle();

  await cli(world, "step", "reassign", issue, "threats", "--person", "writer");
  expect(world.comments(issue)[0]).toContain("Turn: @writer");
  expect(errorOf(await cli(world, "step", "skip", issue, "treats"))).toMatchObject({ exitCode: 2 });
  github.writer.comment(issue, "/ai step block implement Until Monday");
  const summary = `Only the form. ${github.tokens.owner}`;
  expect(
    resultOf(await cli(world, "step", "complete", issue, "threats", "--summary", summary)),
  ).toMatchObject({ step: "threats", state: "done" });
  await world.settle();

  expect(JSON.stringify(world.ledger())).not.toContain(github.tokens.owner);
  expect((await world.cli(["show", String(issue)])).stdout).toMatch(
    /Route security\n.*threats.*done by owner\n.*implement.*blocked by writer\n.*review.*pending\n.*always a person/,
  );

  github.owner.label(issue, "ai-ready");
  await world.settle();

  expect(world.tasks("implement")[0].prompt).toContain("Only the form.");
  expect(world.rolesStarted().sort()).toEqual(["implement", "report-threats", "review-code", "review-sec"]);
});

test("work that is handed back for an assigned step ends that step, and has to pass the failing test", async ({
  world,
}) => {
  world.agents.on("reproduce", writeTest);
  world.agents.on("implement", { outcome: "question", summary: "How?" });
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();
  await cli(world, "step", "reassign", issue, "fix", "--person", "owner");

  expect(resultOf(await shell(world, issue, "mkdir -p src; echo wrong > src/sum.txt"), 1)).toMatchObject({
    reason: "check-failed",
  });
  expect(resultOf(await shell(world, issue, "echo fixed > src/sum.txt"))).toMatchObject({
    state: "published",
  });
  await world.settle();

  expect(world.pullsOf(issue)[0].body).toMatch(/saw this fail.*saw this pass/s);
});

test("any other work that is handed back takes the place of the steps that are left, and is reviewed", async ({
  world,
}) => {
  world.agents.on("reproduce", { outcome: "question", summary: "Which input?" });
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();

  expect(resultOf(await shell(world, issue, "echo fixed > sum.txt"))).toMatchObject({ state: "published" });
  await world.settle();

  expect(world.rolesStarted().sort()).toEqual(["reproduce", "review-code", "review-sec"]);
  expect((await world.status(issue)).route.steps.map(({ state }) => state).slice(0, 2)).toEqual([
    "skipped",
    "skipped",
  ]);
});

test("a builder goes on from what a writer pushed between two steps", async ({ world }) => {
  const { github, agents } = world;
  agents.on("reproduce", writeTest);
  agents.once("implement", { outcome: "question", summary: "How?" });
  agents.on("implement", ({ write }) => write({ "src/sum.txt": "fixed" }) ?? done());
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();

  github.writer.commit(world.ledger().jobs[issue].branch, { "hint.txt": "Carry the one." });
  github.writer.comment(issue, "See the hint.");
  await world.settle();

  expect(world.pullsOf(issue)[0].files.sort()).toEqual(["hint.txt", "src/sum.txt", "test/sum.sh"]);
});

test("a failing test is not recovered as a pull request by a job on another route", async ({ world }) => {
  const { github, agents } = world;
  agents.on("reproduce", writeTest);
  agents.on("implement", { outcome: "blocked", summary: "No." });
  const issue = world.ready("Sum is wrong", { type: "Bug" });
  await world.settle();
  expect(world.rolesStarted()).toEqual(["reproduce", "implement"]);
  const remote = github.cloneUrl.replace("://", `://owner:${github.tokens.owner}@`);
  await world.git("push", remote, ":refs/ai-loop/ledger");

  github.owner.label(issue, "route:change", "ai-ready");
  await world.settle();

  expect(github.pulls()).toEqual([]);
  expect(world.tasks("implement")).toHaveLength(2);
});

test.for(["lacks", "withholds"])(
  "where GitHub %s issue types, labels alone decide",
  async (how, { world }) => {
    const { github } = world;
    if (how === "lacks") github.quirks.missingFields = ["Issue.issueType"];
    else github.quirks.withholdsIssueTypes = true;
    world.ready("Sum is wrong", { type: "Bug" });

    expect((await world.tick()).starts.map(({ task }) => task.role)).toEqual(["implement"]);
  },
);
