import { expect, test } from "vitest";
import { isSnapshot } from "../../src/core/replay-validators.generated.js";
import {
  ago,
  claim,
  comment,
  implementing,
  labelled,
  NOW,
  queued,
  reviewed,
  snapshotOf,
} from "../core/builders.ts";
import { actionsOf, commentOn, planOf, reasonsOf, workOf } from "../core/plans.ts";

const withLabels = (...labels) => queued(1, { labels: ["ai-ready", ...labels] });
const catalogueOf = (steps, roles = {}) => ({
  catalogue: { roles, routes: { own: { file: "own.yml", description: "D.", steps } } },
});
const handed = {
  state: "done",
  at: ago(9),
  handoff: { summary: "Found it.", decisions: [], risks: [], evidence: [] },
};
const gates = catalogueOf([
  { id: "one", approve: "First?" },
  { id: "two", approve: "Second?" },
  { id: "build", role: "implement" },
]);
const atGate = (issue, detail = "First?") =>
  implementing(1, {
    issue,
    job: {
      claims: [],
      route: { name: "own", steps: {} },
      stop: { reason: "step-approval", detail, at: ago(10) },
    },
  });

test("the shipped change route leaves no trace in the ledger or the task", () => {
  const [{ job, task, terms }] = planOf([withLabels()]).starts;
  expect([job.route, task.step, task.contract, task.handoffs, terms.step]).toEqual(Array(5).fill(undefined));
});

test.each(["nope", "constructor"])("the unknown route %s is a wait that the issue is told of", (name) => {
  const plan = planOf([withLabels(`route:${name}`)]);
  expect(workOf(plan)).toEqual([
    expect.stringContaining(`skip #1 route-unknown: There is no route "${name}"`),
  ]);
  expect(commentOn(plan, 1)).toContain("bugfix, change");
});

test("a parallel step starts only the parts that are neither done nor running", () => {
  const route = { name: "research", steps: { "viewpoints/code": handed } };
  const claims = [claim("report-viewpoint", { step: "viewpoints/options" })];
  const piece = implementing(1, { job: { route, claims } });
  expect(isSnapshot(snapshotOf([piece]))).toBe(true);
  expect(planOf([piece]).starts.map(({ task, terms }) => [terms.step, task.handoffs])).toEqual([
    ["viewpoints/sceptic", []],
  ]);
});

test("a route can begin with a gate", () => {
  expect(planOf([withLabels("route:own")], gates)).toMatchObject({
    starts: [],
    jobs: [{ stop: { detail: "First?" } }],
  });
});

test.each([
  ["passes one gate", atGate({ comments: [comment("writer", "/ai approve")] }), "Second?"],
  [
    "from before the gate passes none",
    atGate({ comments: [comment("writer", "/ai approve", ago(20))] }),
    "First?",
  ],
  [
    "of another question passes none",
    atGate({ comments: [comment("writer", "/ai approve")] }, "Gone?"),
    "First?",
  ],
])("an approval %s", (_, piece, detail) => {
  expect(planOf([piece], gates)).toMatchObject({ starts: [], items: [{ reason: "step-approval", detail }] });
});

test("a label does not move a running job off its route", () => {
  const piece = implementing(1, {
    issue: { labels: ["ai-wip", "route:change"] },
    job: { route: { name: "security", steps: {} }, claims: [] },
  });
  expect(planOf([piece]).starts.map(({ task }) => task.role)).toEqual(["report-threats"]);
});

test("a report that was posted twice is healed before the route ends", () => {
  const setting = catalogueOf([
    { id: "read", role: "report-viewpoint" },
    { id: "post", action: "comment" },
  ]);
  const job = { route: { name: "own", steps: { read: handed } }, claims: [] };
  const planWith = (comments) => planOf([implementing(1, { issue: { comments }, job })], setting);
  const [{ body }] = actionsOf(planWith([]), "create-comment");
  const posts = [comment("writer", body, ago(2)), comment(snapshotOf([]).login, body, NOW)];

  expect(actionsOf(planWith(posts), "delete-comment")).toMatchObject([{ comment: posts[1].id }]);
  expect(reasonsOf(planWith(posts.slice(0, 1)))).toEqual(["completed"]);
  expect(reasonsOf(planWith([comment("stranger", body)]))).toEqual(["step-running"]);
});

test("a reviewer for an area joins, and one for a path holds everything up until the paths are known", () => {
  const reviewer = (more) =>
    catalogueOf([], {
      "review-db": { file: "f", description: "D.", tools: ["read"], gets: ["diff"], ...more },
    });
  const piece = reviewed(1, { issue: { labels: ["ai-wip", "area:db"] } });
  expect(workOf(planOf([piece], reviewer({ areas: ["db"] })))).toEqual(["review-db #1"]);
  expect(planOf([piece], reviewer({ paths: ["db"] }))).toMatchObject({
    items: [{ reason: "unread" }],
    gaps: { changes: [{ number: 101 }] },
  });
  expect(reasonsOf(planOf([reviewed(1, { job: { reviewers: ["review-db"] } })]))).toEqual(["role-unknown"]);
});

test("a pull request that is reviewed after its issue was closed keeps its route", () => {
  const { job, pull } = reviewed(1, {
    job: { route: { name: "security", steps: {} }, end: { how: "cancelled", at: ago(9), tidied: true } },
    pull: { labels: ["ai-review"], labelEvents: [labelled("ai-review", "writer", ago(1))] },
  });

  expect(planOf([{ job, pull }]).jobs).toMatchObject([{ number: pull.number, route: { name: "security" } }]);
});
