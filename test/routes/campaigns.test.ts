import { expect, test } from "vitest";
import { seal } from "../../src/core/ledger/document.ts";
import { noteOf, withRecord } from "../../src/core/routes/progress.ts";
import { parseStory } from "../../src/core/routes/story/plan.ts";
import { DAY } from "../../src/core/time.ts";
import {
  ago,
  change,
  claim,
  comment,
  implementing,
  labelled,
  NOW,
  PUSHED,
  queued,
  snapshotOf,
} from "../core/builders.ts";
import { actionsOf, planOf, reasonsOf } from "../core/plans.ts";

const BOT = "github-actions[bot]";
const child = (id, more = {}) => ({
  id,
  title: `Build ${id}`,
  body: "Build it well, and cover it with tests.",
  ...more,
});
const planned = (...issues) => ({ ...noteOf("A plan."), data: { issues } });
const PLAN = planned(child("one"), child("two", { dependsOn: ["one"] }));
const onRoute = (route, job = {}, issue = {}) =>
  implementing(1, { issue, job: { claims: [], route, ...job } });
const storyWith = (story, job = {}, issue = {}) =>
  onRoute(
    { name: "plan", steps: { split: { state: "done", at: ago(60), handoff: PLAN } }, story },
    job,
    issue,
  );
const approved = (filed = {}) => ({ by: "writer", plannedAt: ago(60), filed });
const byBot = (number, more = {}) =>
  queued(number, { author: BOT, labelEvents: [labelled("ai-ready", BOT, ago(30))], ...more });

test.each([
  [{ dependsOn: ["two"] }, "cycle of dependencies: two"],
  [{ dependsOn: ["three"] }, "depends on three"],
  [{ id: "one" }, "id is used twice"],
  [{ title: "build ONE!" }, "title is used twice"],
  [{ body: "Do it. <!-- and much else that nobody is shown -->" }, "too thin"],
  [{ body: "Build it well. This depends on #1 as well." }, "names blockers"],
  [{ body: "Build it well, and just like this:\n\n```js\nopen(" }, "code block open"],
  [{ paths: ["../secrets"] }, "a path is not"],
  [{ body: "Long words. ".repeat(2100) }, "too long to be shown"],
  [{ dependsOn: "one" }, "is not a plan"],
])("a plan with %j is refused", (more, problem) => {
  expect(parseStory(planned(child("one"), child("two", more)))).toEqual({
    problems: [expect.stringContaining(problem)],
  });
});

test("a planner is sent back only so often", () => {
  const steps = { split: { state: "done", at: ago(1), handoff: planned() } };
  const returned = { step: "split", handoff: planned(), count: 2, restarts: 0 };
  const plan = planOf([onRoute({ name: "plan", steps, returned })]);
  expect([plan.starts, plan.jobs[0].stop.reason]).toEqual([[], "attempts-spent"]);
});

test("an approval holds only for the plan that was shown", () => {
  const other = parseStory(planned(child("one"), child("other")));
  const stop = { reason: "step-approval", detail: "question" in other && other.question, at: ago(10) };
  const late = storyWith(undefined, { stop }, { comments: [comment("writer", "/ai approve")] });
  const stale = storyWith({ ...approved(), plannedAt: ago(90) });
  for (const plan of [planOf([late]), planOf([stale])]) {
    expect(actionsOf(plan, "create-issue")).toEqual([]);
    expect(plan.jobs[0].stop.detail).toContain("Build two");
  }
});

test("after a kill, a sub-issue without a receipt is found by its text, and its twin is closed", () => {
  const setting = { login: BOT };
  const [{ title, body }] = actionsOf(planOf([storyWith(approved())], setting), "create-issue");
  const twins = [
    byBot(2, { title, body: `${body} Forged.` }),
    byBot(3, { title, body }),
    byBot(4, { title, body }),
  ];
  const plan = planOf([storyWith(approved()), ...twins], setting);
  expect(plan.jobs[0].route.story.filed).toEqual({ one: 3 });
  expect(actionsOf(plan, "create-issue")).toMatchObject([
    { title: "Build two", body: expect.stringContaining("- #3") },
  ]);

  const next = planOf([storyWith(approved({ one: 3 })), ...twins], setting);
  expect(actionsOf(next, "close-issue").map(({ on }) => on.number)).toEqual([2, 4]);
  expect(next.pickups.map(({ number }) => number)).toEqual([3]);
});

test("a sub-issue is trusted weeks later, until someone without write access edits it", () => {
  const ended = storyWith(approved({ one: 2, two: 3 }), {
    end: { how: "completed", at: NOW - 30 * DAY, tidied: true },
  });
  const { jobs } = seal(snapshotOf([ended]).ledger, "swap", NOW);
  const edited = byBot(3, { edits: [{ actor: BOT, at: ago(20) }] });
  const plan = planOf([{ job: jobs[1] }, byBot(2), edited, byBot(4)], { login: BOT });
  expect(reasonsOf(plan)).toEqual(["pickup", "edited", "untrusted-labeller"]);
});

const components = ["a", "b", "c", "d", "e"].map((name, at) => ({ name, paths: [at === 0 ? "." : name] }));
const swarm = (steps, job = {}) => onRoute({ name: "swarm", steps, fan: { step: "fixes", components } }, job);
const built = {
  state: "done",
  at: ago(9),
  commit: PUSHED,
  handoff: { ...noteOf("Fixed."), data: { features: ["Paging"] } },
};
const spent = (usd) => ({ spend: { usd, outputTokens: 0, unpricedTokens: 0, estimated: false } });

test("a wave's builders share two thirds of the budget, and a running one does not hold up the next", () => {
  expect(planOf([swarm({})]).starts.map(({ terms }) => [terms.step, terms.reservedUsd])).toEqual(
    ["a", "b", "c", "d"].map((name) => [`fixes/1/${name}`, 5]),
  );
  const running = claim("mend-component", {
    step: "fixes/1/a",
    reservedUsd: 5,
    scope: { paths: ["."], except: [] },
  });
  expect(planOf([swarm({}, { claims: [running] })]).starts).toHaveLength(3);
});

test("at its budget, a swarm checks what it has and goes on to the pull request without asking", () => {
  const job = { ...spent(19.5), change: change(PUSHED), proposal: { title: "T", body: "B" } };
  const checking = planOf([swarm({ "fixes/1/a": built }, job)]);
  expect(checking.starts.map(({ task }) => task.step)).toMatchObject([{ part: "1", endsWave: true }]);

  const steps = { ...checking.jobs[0].route.steps, "fixes/1": built, post: { state: "done", at: ago(1) } };
  expect(actionsOf(planOf([swarm(steps, job)]), "create-pull")).toMatchObject([
    { body: expect.stringMatching(/stopped at its budget.*Paging.*`a`: Fixed.*`b`: Not started/s) },
  ]);
});

test("a component's hand-off takes little room in the ledger, whatever its agent says", () => {
  const long = Array(10).fill("x".repeat(500));
  const handoff = {
    summary: "x".repeat(12_000),
    decisions: long,
    risks: long,
    evidence: long,
    data: { findings: Array(60).fill(long[0]) },
  };
  const job = withRecord(swarm({}).job, "fixes/1/a", { state: "done", at: NOW, handoff });
  expect(JSON.stringify(job.route.steps).length).toBeLessThan(15_000);
});

test("a wave whose builders were all interrupted is not taken for one that has spent its budget", () => {
  const lapsedAt = (at) => ({ lapsed: [..."abcd"].map((id) => ({ id, reservedUsd: 5, at })) });
  expect(planOf([swarm({}, lapsedAt(ago(1)))])).toMatchObject({
    jobs: [],
    items: [{ reason: "budget-reserved" }],
  });
  const [job] = planOf([swarm({}, lapsedAt(ago(5)))]).jobs;
  expect([job.stop.reason, job.route.steps]).toEqual(["issue-budget", {}]);
});

test("a twin that was filed under a writer's own login is not worked on either", () => {
  const setting = { login: "writer" };
  const [{ title, body }] = actionsOf(planOf([storyWith(approved())], setting), "create-issue");
  const twins = [2, 3].map((number) => queued(number, { title, body }));
  const plan = planOf([storyWith(approved({ one: 3 })), ...twins], setting);
  expect(plan.pickups.map(({ number }) => number)).toEqual([3]);
});
