import { expect } from "vitest";
import { test } from "../world/world.ts";

const LEDGER = "refs/ai-loop/ledger";

test("after the ledger is deleted, open pull requests are reviewed again and nothing is built twice", async ({
  world,
}) => {
  const { github, agents } = world;
  world.configure({ ci: "none" });
  const [open, closed, asking] = ["Open", "Closed", "Asking"].map((title) => world.ready(title));
  agents.on("implement", ({ task }) =>
    task.issue.number === asking ? { outcome: "question", summary: "Which?" } : undefined,
  );
  await world.settle();
  const before = agents.runs.length;
  const [{ number: pull }] = world.pullsOf(open);

  github.clock.advance(5000);
  github.owner.deleteRef(LEDGER);
  github.owner.close(world.pullsOf(closed)[0].number);
  await world.settle();

  expect(
    agents.runs
      .slice(before)
      .map(({ task }) => `${task.role} #${task.pull}`)
      .sort(),
  ).toEqual([`review-code #${pull}`, `review-sec #${pull}`]);
  expect(github.issues().map(({ labels }) => labels)).toEqual([["ai-wip"], [], ["ai-blocked"]]);
  expect(github.pulls()).toHaveLength(2);
  expect(github.pull(pull).labels).toEqual(["merge-ready"]);
  expect([open, pull].map((number) => world.comments(number).length)).toEqual([1, 1]);
});

test.for([
  ["answered", []],
  ["unanswered", ["fix"]],
] as const)(
  "after the ledger is deleted, an %s comment on a line starts %j",
  async ([state, fixes], { world }) => {
    const { github, agents } = world;
    world.configure({ ci: "none" });
    const issue = world.ready();
    await world.settle();
    const [{ number: pull }] = world.pullsOf(issue);
    github.writer.review(pull, {
      event: "COMMENT",
      comments: [{ path: `src/issue-${issue}.js`, line: 1, body: "Rename it" }],
    });
    if (state === "answered") await world.settle();
    const before = agents.runs.length;

    github.owner.deleteRef(LEDGER);
    await world.settle();

    const roles = agents.runs.slice(before).map(({ task }) => task.role);
    expect(roles.sort()).toEqual([...fixes, "review-code", "review-sec"]);
  },
);

test.for([
  ["newer", JSON.stringify({ version: 3 })],
  ["damaged", "{"],
])("a %s ledger is refused, and nothing is written", async ([kind, text], { world }) => {
  const { github } = world;
  world.ready();
  const commit = github.owner.commit("scratch", { "ledger.json": text });
  github.owner.setRef(LEDGER, commit);

  await expect(world.settle()).rejects.toMatchObject({ code: `ledger-${kind}` });

  expect(github.sha(LEDGER)).toBe(commit);
  expect(github.requests({ write: true })).toEqual([]);
});
