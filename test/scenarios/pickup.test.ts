import { expect } from "vitest";
import { done } from "../world/agents.ts";
import { test } from "../world/world.ts";

test("the queue is ordered and sifted as GitHub shows it, and a tick writes nothing", async ({ world }) => {
  const { github } = world;
  world.configure({ maxInFlight: 3 });
  const blocker = github.owner.openIssue({ title: "Groundwork" });
  const oldest = world.ready("Oldest");
  const newest = world.ready("Newest");
  const bug = world.ready("Bug in src/parse.js", { labels: ["bug"] });
  const urgent = world.ready("Urgent", { labels: ["P0"] });
  const skipped = (title: string, more = {}) => world.ready(title, { ...more, labels: ["p1"] });
  const held = skipped("Held");
  github.owner.label(held, "holding");
  const native = skipped("Native blocker");
  github.owner.block(native, blocker);
  const typed = skipped("Typed blocker", { body: `depends on: #${blocker}` });
  const unknown = skipped("Unknown blocker", { body: "Depends on #999" });
  const triaged = github.owner.openIssue({ title: "Triaged" });
  github.triager.label(triaged, "ai-ready");
  const overlapping = world.ready("Overlapping", { body: "See `src/parse.js`." });

  const plan = await world.tick();

  expect(plan.pickups.map(({ number }) => number)).toEqual([urgent, bug, oldest]);
  expect(plan.skippedPickups.map(({ number, reason }) => [number, reason])).toEqual([
    [held, "held"],
    [native, "blocker-open"],
    [typed, "blocker-open"],
    [unknown, "blocker-unknown"],
    [newest, "no-slot"],
    [triaged, "untrusted-labeller"],
    [overlapping, "overlap"],
  ]);
  expect(github.requests({ write: true })).toEqual([]);

  github.owner.close(blocker);

  expect((await world.tick()).pickups.map(({ number }) => number)).toEqual([urgent, native, typed]);
});

test("missing labels are created, and one that exists is left as it is", async ({ world }) => {
  const { github } = world;
  github.owner.createLabel({ name: "AI-Ready", color: "123456" });

  await world.settle();

  expect(github.labels()).toHaveLength(15);
  expect(github.labels()).toContainEqual(expect.objectContaining({ name: "AI-Ready", color: "123456" }));
  expect(github.labels()).toContainEqual(expect.objectContaining({ name: "merge-ready", color: "8250df" }));
});

test("an implementer that asks, is stuck or changes nothing hands over to the labeller, and an answer restarts it", async ({
  openWorld,
}) => {
  const world = await openWorld({ organization: "acme" });
  const { github } = world;
  world.env.REPO_AI_AGENT = "night-shift";
  const outcomes = ["question", "blocked", "no-change"];
  const issues = outcomes.map((title) => github.writer.openIssue({ title, labels: ["ai-ready"] }));
  const [asking] = issues;
  world.agents.on(
    "implement",
    ({ task }) => ({ outcome: task.issue.title, summary: `My ${task.issue.title}.` }),
    3,
  );

  await world.settle();

  for (const [index, issue] of issues.entries()) {
    expect(github.issue(issue)).toMatchObject({ labels: ["ai-blocked"], assignees: ["writer"] });
    expect(world.comments(issue)).toEqual([expect.stringContaining(`> My ${outcomes[index]}.`)]);
    expect(world.comments(issue)[0]).toContain("Turn: @writer · Agent: night-shift");
  }
  expect(github.pulls()).toEqual([]);

  github.writer.comment(asking, "Use French.");
  github.writer.comment(issues[1], "Only a question is answered by a comment.");
  await world.settle();

  expect(world.tasks("implement")).toHaveLength(4);
  expect(world.tasks("implement").at(-1).remarks).toEqual([{ author: "writer", body: "Use French." }]);
  expect(github.issue(asking)).toMatchObject({ labels: ["ai-wip"], assignees: [] });
  expect(world.comments(asking)).toEqual([
    expect.stringContaining(`In progress in #${world.pullsOf(asking)[0].number}`),
  ]);
});

test("work is checked before any push, and its pull request follows the repository's template and titles", async ({
  openWorld,
}) => {
  const world = await openWorld({
    files: {
      ".github/pull_request_template.md": "## Summary\n\n## Checklist\n\n- [ ] Tests\n",
      "check.sh": "if grep -rs BROKEN src; then exit 1; fi\n",
    },
  });
  const { github } = world;
  for (const message of ["feat: add one", "fix: mend two"])
    github.owner.commit("main", { "notes.txt": message }, { message });
  world.configure({ checkCommand: "sh check.sh", maxCheckRetries: 1 });
  const mended = world.ready("Add a greeting");
  const hopeless = world.ready("Add a farewell");
  world.agents.on("implement", ({ task, write }) => {
    const mends = task.issue.number === mended && task.prompt.includes("BROKEN");
    write({ "src/a.js": mends ? "sound\n" : "BROKEN\n" });
    return done();
  });

  await world.settle();

  expect(world.tasks("implement")).toHaveLength(4);
  expect(github.refs("refs/heads/ai-")).toEqual(["refs/heads/ai-1-add-a-greeting"]);
  const [pull] = world.pullsOf(mended);
  expect(pull.title).toBe("feat: add a greeting");
  expect(pull.body).toMatch(/Closes #1\..*## Summary\n\nMade the change\.\n\n## Checklist\n\n- \[ \] Tests/s);
  expect(github.history(pull.headSha)[0].author).toMatchObject({ email: "owner@example.com" });
  expect(github.issue(hopeless).labels).toEqual(["ai-blocked"]);
  expect(world.comments(hopeless)).toEqual([expect.stringMatching(/A check still fails.*BROKEN/s)]);
});
