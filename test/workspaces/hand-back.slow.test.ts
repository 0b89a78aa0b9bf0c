import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { errorOf, resultOf } from "../cli/output.ts";
import { test } from "../world/world.ts";

const shell = (machine, number, input) =>
  machine.cli(["workspace", "attach", String(number), "--shell", "--no-sandbox", "--json"], { input });
const workspace = (machine, ...args) => machine.cli(["workspace", ...args.map(String), "--json"]);
const isHeld = (world, issue) => world.github.issue(issue).labels.includes("holding");

test("looking at unfinished work publishes nothing, and the agent goes on with it", async ({ world }) => {
  const issue = world.ready();
  const hung = world.agents.hang("implement", ({ write }) => write({ "half.txt": "half\n" }));
  await world.start();
  await hung.started;
  expect(resultOf(await workspace(world, "status", issue))).toMatchObject({
    agent: { state: "working" },
    uncommitted: ["half.txt"],
  });
  expect(errorOf(await workspace(world, "stop", issue))).toMatchObject({ code: "needs-yes", exitCode: 2 });
  expect(errorOf(await workspace(world, "attach", issue))).toMatchObject({ code: "usage", exitCode: 2 });
  expect(isHeld(world, issue)).toBe(false);

  expect(resultOf(await shell(world, issue, "cat half.txt"))).toMatchObject({ state: "unchanged" });

  await world.until(() => world.pullsOf(issue).length === 1);
  expect(world.tasks("implement")).toHaveLength(2);
  expect(world.github.file("half.txt", world.pullsOf(issue)[0].headSha)).toBe("half\n");
  expect(world.ledger().jobs[issue].attempts).toBe(0);
});

test("a failing check and a secret keep the hold, and the person's own commits are published once it passes", async ({
  world,
}) => {
  world.configure({ checkCommand: "test ! -e broken" });
  world.agents.once("implement", { outcome: "question", summary: "Which greeting?" });
  const issue = world.ready();
  await world.settle();
  expect(resultOf(await workspace(world, "status", issue)).agent).toMatchObject({
    state: "needs-input",
    detail: "Which greeting?",
  });

  const leak = `echo ${world.github.tokens.owner} > token.txt`;
  expect(resultOf(await shell(world, issue, leak), 1)).toMatchObject({ reason: "secret-found" });
  expect(resultOf(await shell(world, issue, "rm token.txt; touch broken"), 1)).toMatchObject({
    reason: "check-failed",
  });
  expect(isHeld(world, issue)).toBe(true);
  expect(await world.git("ls-remote", "origin", "refs/heads/ai-*")).toBe("");

  const commit =
    "git reset -q origin/main; rm broken; echo hi > a.txt; git add a.txt; git commit -qm 'Say hi'";
  const published = resultOf(await shell(world, issue, commit));
  await world.settle();

  expect(world.pullsOf(issue)).toMatchObject([{ headSha: published.commit }]);
  expect(await world.git("log", "--format=%s", `origin/main..${published.commit}`)).toBe("Say hi");
  expect(world.rolesStarted().toSorted()).toEqual(["implement", "review-code", "review-sec"]);
  expect(world.github.issue(issue).labels).toEqual(["ai-wip"]);
});

test("another machine starts from the pull request, respects an earlier hold, and has to merge a push", async ({
  world,
}) => {
  const { issue, pull } = await world.reviewedPull();
  const other = await world.addMachine();
  resultOf(await world.cli(["hold", String(issue), "--reason", "Legal", "--json"]));

  const visit = resultOf(await shell(other, issue, "cp src/issue-1.js copy.js"));
  expect(visit).toMatchObject({ state: "held", why: "earlier-hold" });
  expect(readFileSync(join(visit.path, "copy.js"), "utf8")).toContain("version");
  expect(errorOf(await workspace(other, "start", issue))).toMatchObject({ code: "held" });

  resultOf(await world.cli(["unhold", String(issue), "--json"]));
  world.github.writer.commit(world.github.pull(pull).head, { "theirs.txt": "theirs\n" });
  const theirs = world.github.pull(pull).headSha;
  const refusal = resultOf(await workspace(other, "hand-back", issue, "--no-sandbox"), 1);
  expect(refusal).toMatchObject({
    reason: "branch-moved",
    detail: expect.stringContaining(`git merge ${theirs}`),
  });
  expect(errorOf(await shell(world, issue, "true"))).toMatchObject({ code: "taken-over" });

  const merge = `git add -A; git commit -qm Copy; git merge -q --no-edit ${theirs}`;
  const { commit } = resultOf(await shell(other, issue, merge));
  expect(world.github.pull(pull).headSha).toBe(commit);
  expect(isHeld(world, issue)).toBe(false);

  expect(resultOf(await shell(world, issue, "cp theirs.txt again.txt"))).toMatchObject({
    state: "published",
  });
  const last = world.github.pull(pull).headSha;
  expect(["copy.js", "theirs.txt", "again.txt"].map((path) => world.github.file(path, last))).toEqual([
    expect.stringContaining("version"),
    "theirs\n",
    "theirs\n",
  ]);
});

test("a push during the check overwrites nothing, and a workflow change waits for a writer", async ({
  world,
}) => {
  const { issue, pull } = await world.reviewedPull();
  const { github } = world;
  const [checking, go] = ["checking", "go"].map((name) => join(world.home, name));
  world.configure({ checkCommand: `touch '${checking}'; until test -e '${go}'; do sleep 0.1; done` });

  const handing = shell(world, issue, "echo mine > mine.txt");
  await world.until(() => existsSync(checking));
  github.writer.commit(github.pull(pull).head, { "theirs.txt": "theirs\n" });
  const theirs = github.pull(pull).headSha;
  writeFileSync(go, "");
  expect(resultOf(await handing, 1)).toMatchObject({ reason: "push-refused" });
  expect([github.pull(pull).headSha, isHeld(world, issue)]).toEqual([theirs, true]);

  const workflow = "mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml";
  const withheld = await shell(world, issue, `git fetch -q; git merge -q --no-edit ${theirs}; ${workflow}`);
  expect(resultOf(withheld, 3)).toMatchObject({ state: "needs-approval" });
  await world.settle();
  expect(github.pull(pull).headSha).toBe(theirs);

  github.writer.comment(issue, "/ai approve");
  await world.settle();
  const { commit } = resultOf(await workspace(world, "hand-back", issue, "--no-sandbox"));
  expect(github.pull(pull).headSha).toBe(commit);
  expect(
    ["mine.txt", "theirs.txt", ".github/workflows/ci.yml"].map((path) => github.file(path, commit)),
  ).toEqual(["mine\n", "theirs\n", "on: push\n"]);
});

test("a merge is handed back only without its markers, before there is a pull request and after", async ({
  world,
}) => {
  world.agents.once("implement", { outcome: "question", summary: "Which greeting?" });
  const issue = world.ready();
  await world.settle();

  for (const round of ["first", "second"]) {
    world.github.writer.commit("main", { "a.txt": `theirs, ${round}\n` });
    const conflict = `echo mine > a.txt; git add -A; git commit -qm Mine; git fetch -q; git merge origin/main`;
    expect(resultOf(await shell(world, issue, conflict), 1).detail).toContain(
      "Conflict markers remain: a.txt",
    );

    const { commit } = resultOf(await shell(world, issue, "echo both > a.txt"));
    expect(await world.git("rev-parse", `${commit}^2`)).toBe(await world.git("rev-parse", "origin/main"));
    await world.settle();
    expect(world.pullsOf(issue)).toMatchObject([{ headSha: commit }]);
  }
});
