import { expect } from "vitest";
import { done } from "../world/agents.ts";
import { test } from "../world/world.ts";
import { report } from "./stage.ts";

const TEST = { "test/sum.sh": "grep -q fixed src/sum.txt\n" };
const writeTest = ({ write }) =>
  write(TEST) ?? done({ testCommand: "sh test/sum.sh", evidence: ["1 + 1 gave 3"] });

test("bugfix: the loop sees the test fail, then pass, and only then opens a pull request", async ({
  world,
}) => {
  const { github, agents } = world;
  agents.on("reproduce", writeTest);
  agents.on("implement", ({ write }) => write({ "src/sum.txt": "still wrong" }) ?? done());
  const checks = [{ name: "whole", run: "test ! -f test/sum.sh || test -f src/sum.txt" }];
  world.configure({ maxCheckRetries: 0, checks });
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();

  expect(await world.status(issue)).toMatchObject({
    reason: "check-failed",
    detail: expect.stringContaining("still fails"),
  });
  expect(github.pulls()).toEqual([]);
  expect(world.comments(issue)[0]).toMatch(/1\. `reproduce` .*: done\n2\. `fix` .*: blocked/);

  // Another machine has only the ledger and the branch to go on from.
  const other = await world.addMachine();
  agents.on("implement", ({ write }) => write({ "src/sum.txt": "fixed" }) ?? done());
  github.owner.label(issue, "ai-ready");
  await other.settle();

  const [pull] = world.pullsOf(issue);
  expect(world.rolesStarted().sort()).toEqual([
    "implement",
    "implement",
    "reproduce",
    "review-code",
    "review-sec",
  ]);
  expect(world.tasks("implement")[1].prompt).toContain("1 + 1 gave 3");
  expect(pull.files.sort()).toEqual(["src/sum.txt", "test/sum.sh"]);
  expect(pull.body).toMatch(
    new RegExp(`saw this fail on \\w{7}:.*sh test/sum.sh.*saw this pass on ${pull.headSha.slice(0, 7)}`, "s"),
  );
  expect(await other.tick()).toMatchObject({ writes: [], jobs: [], starts: [] });
});

test("bugfix: the pull request shows how the test failed, and a fixer who then weakens it is pointed out", async ({
  world,
}) => {
  const { agents } = world;
  world.configure({ autoMerge: true, releaseGate: "none", ci: "none" });
  agents.on("reproduce", writeTest);
  agents.on("implement", ({ write }) => write({ "src/sum.txt": "fixed" }) ?? done());
  agents.once("review-code", { verdict: "changes", summary: "No.", findings: [{ message: "Tidy it." }] });
  agents.on("fix", ({ write }) => write({ "test/sum.sh": "true\n" }) ?? done());
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();

  expect(world.pullsOf(issue)).toMatchObject([
    { state: "open", body: expect.stringContaining("No such file") },
  ]);
  expect(await world.status(issue)).toMatchObject({ notes: [expect.stringContaining("test/sum.sh")] });
});

test("bugfix: a test that passes becomes a question, and a label then moves the issue to another route", async ({
  world,
}) => {
  const { github, agents } = world;
  agents.on("reproduce", ({ write }) => write(TEST) ?? done({ testCommand: "true" }));
  world.configure({ maxCheckRetries: 0 });
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();

  expect(await world.status(issue)).toMatchObject({
    reason: "question",
    detail: expect.stringContaining("could not be reproduced"),
  });
  expect(github.refs("refs/heads/")).toEqual(["refs/heads/main"]);

  github.owner.label(issue, "Route:Change");
  github.owner.comment(issue, "It only happens in production. Go on.");
  await world.settle();

  expect(world.rolesStarted().slice(0, 2)).toEqual(["reproduce", "implement"]);
  expect(world.pullsOf(issue)).toHaveLength(1);
});

test("bugfix: a failing test that was pushed is never recovered as a pull request", async ({ world }) => {
  const { github, agents } = world;
  agents.once("reproduce", writeTest);
  agents.on("implement", { outcome: "blocked", summary: "No." });
  const issue = world.ready("Sum is wrong", { labels: ["bug"] });
  await world.settle();
  await world.git(
    "push",
    github.cloneUrl.replace("://", `://owner:${github.tokens.owner}@`),
    ":refs/ai-loop/ledger",
  );

  agents.on("reproduce", { outcome: "no-change", summary: "It adds up here." });
  github.owner.label(issue, "ai-ready");
  await world.settle();

  expect(github.pulls()).toEqual([]);
  expect(await world.status(issue)).toMatchObject({
    reason: "question",
    detail: expect.stringContaining("It adds up here."),
  });
});

test("docs is written by its own role and merges by itself; security has threat notes first, and never does", async ({
  world,
}) => {
  const { agents, github } = world;
  world.configure({ autoMerge: true, releaseGate: "none", ci: "none" });
  agents.on("write-docs", ({ write }) => write({ "docs/sum.md": "# Sum\n" }) ?? done());
  const docs = world.ready("Document sum", { labels: ["documentation"] });
  await world.settle();

  expect(world.rolesStarted()).toEqual(["write-docs", "review-docs"]);
  expect(world.pullsOf(docs)[0].state).toBe("merged");

  agents.on("report-threats", report("Paths can escape.", { risks: ["Symlinks"] }));
  const security = world.ready("Path traversal", { labels: ["bug", "security"] });
  github.triager.label(security, "route:change");
  github.triager.unlabel(security, "security");
  await world.settle();

  expect(world.rolesStarted().slice(2, 4)).toEqual(["report-threats", "implement"]);
  for (const role of ["implement", "review-sec"]) expect(world.tasks(role)[0].prompt).toContain("- Symlinks");
  expect(github.file("ledger.json", "refs/ai-loop/ledger")).toMatch(/stay on the machine/);
  expect(github.file("ledger.json", "refs/ai-loop/ledger")).not.toMatch(/Symlinks|can escape/);
  expect(world.pullsOf(security)[0].state).toBe("open");
  expect(await world.status(security)).toMatchObject({
    reason: "merge-ready",
    detail: expect.stringContaining("to a person"),
  });
});

test("research: three viewpoints at once, then one scanned comment and no pull request", async ({
  world,
}) => {
  const { github, agents } = world;
  let arrived = 0;
  agents.on("report-viewpoint", async ({ task }) => {
    arrived++;
    await world.until(() => arrived === 3);
    return report(`Seen as ${task.step.part}.`);
  });
  agents.on(
    "report-synthesis",
    report(`Use a cache, @owner. ${github.tokens.owner}`, { risks: ["Staleness"] }),
  );
  const issue = world.ready("Should we cache?", { labels: ["route:research"] });
  await world.settle();

  expect(world.tasks("report-synthesis")[0].handoffs.map(({ summary }) => summary)).toEqual([
    "Seen as code.",
    "Seen as options.",
    "Seen as sceptic.",
  ]);
  const posts = github.issue(issue).comments.filter(({ body }) => body.includes("Use a cache"));
  expect(posts.map(({ body }) => body)).toEqual([expect.stringContaining("- Staleness")]);
  expect(posts[0].body).not.toContain("@owner");
  expect(posts[0].body).not.toContain(github.tokens.owner);
  expect(github.issue(issue)).toMatchObject({ state: "open", labels: ["route:research"] });
  expect(world.comments(issue)).toEqual([expect.stringContaining("Its route is complete")]);
  expect(github.refs("refs/heads/")).toEqual(["refs/heads/main"]);
  expect(world.worktrees()).toEqual([]);
  expect(agents.runs).toHaveLength(4);
  expect(await world.tick()).toMatchObject({ writes: [], jobs: [], starts: [] });
});
