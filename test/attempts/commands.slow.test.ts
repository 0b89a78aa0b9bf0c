import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { errorOf, resultOf } from "../cli/output.ts";
import { useClaude } from "../faults/use-claude.ts";
import { inOrder, write } from "../support/scripted-model.ts";
import { changes, done, pass, writeFiles } from "../world/agents.ts";
import { test } from "../world/world.ts";

const cli = (machine, ...args) => machine.cli([...args.map(String), "--json"]);
const fork = (machine, ...args) => cli(machine, "fork", ...args, "--no-sandbox");
const attemptOf = ({ task }) => Number(/try-(\d+)$/.exec(task.workspace)?.[1]);
const branches = async (world) =>
  (await world.git("ls-remote", "--heads", "origin", "ai-*")).split("\n").filter(Boolean);

/** Attempt `k` writes `k` lines. */
function buildByNumber(world, role = "implement") {
  world.agents.on(role, (run) => {
    run.write({ "src/answer.js": `// attempt ${attemptOf(run)}\n`.repeat(attemptOf(run)) });
    return done({ summary: `Attempt ${attemptOf(run)}.` });
  });
}

test("the label runs three attempts, and publishes the best with the verdicts that it has", async ({
  world,
}) => {
  buildByNumber(world);
  world.agents.on("review-code", (run) => (attemptOf(run) === 1 ? changes({ message: "Wrong." }) : pass()));
  writeFiles(world.root, {
    ".repo-ai/roles/review-answers.md":
      "---\ndescription: Reviews answers.\npaths: [src]\n---\n\nCheck it.\n",
  });
  world.agents.on("review-answers", pass());
  const issue = world.ready("Answer", { labels: ["ai-attempts:3"] });

  await world.settle();

  const [pull, ...others] = world.pullsOf(issue);
  expect(others).toEqual([]);
  expect(await branches(world)).toHaveLength(1);
  expect(world.github.file("src/answer.js", pull.headSha)).toBe("// attempt 2\n// attempt 2\n");
  expect([world.tasks("implement").length, world.tasks("review").length]).toEqual([3, 9]);
  expect(pull.reviews).toHaveLength(3);
  expect(world.comments(pull.number)[0]).toContain("Attempt 2 ranked first");
  expect(world.worktrees()).toEqual([`ai-${issue}-answer.try-2`]);
  const { path } = resultOf(await cli(world, "workspace", "restore", `ai-${issue}-answer.try-1`));
  expect(readFileSync(join(path, "src/answer.js"), "utf8")).toBe("// attempt 1\n");
  expect((await world.cli(["show", String(issue)])).stdout).toMatch(/1 +3 +passed-over/);
});

test("fork starts from the workspace's files, a person revises one, and another machine picks it", async ({
  world,
}) => {
  world.agents.once("implement", ({ write }) => {
    write({ "half.txt": "half\n" });
    return { outcome: "question", summary: "Which way?" };
  });
  const issue = world.ready("Answer");
  await world.settle();
  buildByNumber(world);
  const token = join(world.worktreesDir, `ai-${issue}-answer`, "token.txt");
  writeFileSync(token, world.github.tokens.owner);
  expect(errorOf(await fork(world, issue, "-n", 2))).toMatchObject({
    code: "needs-yes",
    message: expect.stringContaining("by hand (token.txt)"),
    nextCommandArgs: ["fork", String(issue), "--attempts", "2", "--yes"],
  });
  expect(errorOf(await fork(world, issue, "-n", 2, "-y"))).toMatchObject({ code: "unforkable" });
  expect(await world.git("ls-remote", "origin", "refs/ai-loop/attempts/*")).toBe("");
  writeFileSync(token, "none\n");

  expect(resultOf(await fork(world, issue, "-n", 2, "-y"))).toMatchObject({
    reason: "to-pick",
    started: [1, 2],
  });
  expect(await branches(world)).toEqual([]);
  const attach = ["workspace", "attach", `ai-${issue}-answer.try-2`, "--shell", "--no-sandbox", "--json"];
  expect(resultOf(await world.cli(attach, { input: "echo mine > mine.txt" }))).toMatchObject({
    state: "revised",
  });
  const elsewhere = await world.addMachine();
  await elsewhere.settle();
  expect(resultOf(await cli(elsewhere, "compare", issue)).attempts).toMatchObject([
    { id: 1, rank: 1, state: "finished", size: { files: 3, added: 3, removed: 0 } },
    { id: 2, rank: 2, verdicts: [{ verdict: "pass" }, { verdict: "pass" }], size: { files: 4 } },
  ]);
  expect(errorOf(await cli(elsewhere, "pick", issue, 7))).toMatchObject({ exitCode: 2 });

  const picked = resultOf(await cli(await world.addMachine(), "pick", issue, 2));

  expect(picked).toMatchObject({ published: true, pull: world.pullsOf(issue)[0].number });
  expect(["half.txt", "mine.txt"].map((path) => world.github.file(path, picked.commit))).toEqual([
    "half\n",
    "mine\n",
  ]);
  expect(world.tasks("review")).toHaveLength(6);
  expect(errorOf(await cli(world, "pick", issue, 1)).message).toContain("picked already");
});

test("attempts whose engine is missing are listed, the rest run, and a pull request can be forked", async ({
  world,
}) => {
  buildByNumber(world);
  buildByNumber(world, "fix");
  const issue = world.github.owner.openIssue({ title: "Answer", body: "Please." });
  const bystander = world.ready("Other");
  expect(errorOf(await fork(world, issue, "-n", 11))).toMatchObject({ exitCode: 2 });
  expect(errorOf(await fork(world, issue, "--engines", "nope:2"))).toMatchObject({ exitCode: 2 });

  const forked = resultOf(await fork(world, issue, "--engines", "command:1,codex:1"), 3);

  expect(forked).toMatchObject({ started: [1], unstarted: [{ engine: "codex" }] });
  expect(world.ledger().jobs[bystander]).toBeUndefined();
  const { pull, commit } = resultOf(await cli(world, "workspace", "pick", issue));
  expect(errorOf(await fork(world, pull)).message).toContain("Nothing is wrong");
  expect(resultOf(await fork(world, pull, "-n", 2, "-m", "Say it twice.")).started).toEqual([2, 3]);
  expect(world.tasks("fix").map(({ head, feedback }) => [head, feedback[0].body])).toEqual(
    Array(2).fill([commit, "Say it twice."]),
  );
  expect(world.github.pull(pull).headSha).toBe(commit);

  world.github.writer.comment(pull, "/ai pick 3");
  await world.settle();

  expect(world.github.file("src/answer.js", world.github.pull(pull).headSha)).toContain("attempt 3");
  expect(world.tasks("").filter((task) => task.issue.number === issue)).toHaveLength(9);
});

test("two engines each build an attempt, and the same one reviews both", async ({ world }) => {
  await useClaude(world, inOrder({ tools: [write("src/answer.js", "// claude\n")] }, { answer: done() }));
  world.configure({ engine: world.agents.engine });
  buildByNumber(world);
  const issue = world.github.owner.openIssue({ title: "Answer", body: "Please." });

  const { attempts } = resultOf(await fork(world, issue, "--engines", "claude,command"));

  expect(attempts.map(({ engine, commit }) => [engine, world.github.file("src/answer.js", commit)])).toEqual([
    ["claude", "// claude\n"],
    ["command", "// attempt 2\n// attempt 2\n"],
  ]);
  expect(world.tasks("review")).toHaveLength(4);
  expect(world.github.issue(issue).labels).toEqual(["ai-blocked"]);
});

test("a loop goes on with the attempts of a fork that was killed", async ({ world }) => {
  const hung = [1, 2].map(() =>
    world.agents.hang("implement", (run) => run.write({ [`half-${attemptOf(run)}`]: "half\n" })),
  );
  const issue = world.github.owner.openIssue({ title: "Answer", body: "Please." });
  const forking = fork(world, issue, "-n", 2);
  await Promise.all(hung.map(({ started }) => started));
  forking.kill("SIGKILL");
  await forking;
  world.github.clock.advance(60_000);

  await world.settle();

  expect(await world.status(issue)).toMatchObject({ reason: "to-pick" });
  expect(world.github.issue(issue).labels).toEqual(["ai-blocked"]);
  const halves = (id) =>
    [1, 2].filter((k) => existsSync(join(world.worktreesDir, `ai-${issue}-answer.try-${id}`, `half-${k}`)));
  expect([halves(1), halves(2)]).toEqual([[1], [2]]);
  expect(await branches(world)).toEqual([]);
});
