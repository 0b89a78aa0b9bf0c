import { describe, expect, test } from "vitest";
import { EMPTY_LEDGER, parseLedger, seal } from "../../src/core/ledger/document.ts";
import { settingFor } from "../../src/core/routes/catalogue.ts";
import { ago, implementing, labelled, NOW, queued, reviewed } from "../core/builders.ts";
import { planOf, reasonsOf, workOf } from "../core/plans.ts";

const gated = {
  file: "gated.yml",
  description: "D.",
  when: { types: ["chore"] },
  steps: [
    { id: "go", approve: "Go?" },
    { id: "build", role: "implement" },
  ],
};
const setting = { catalogue: { roles: {}, routes: { gated } } };

// A writer asks for the work 120 minutes ago.
const before = (label, actor) => labelled(label, actor, ago(200));
const after = (label, actor) => labelled(label, actor, ago(60));
const removed = (event) => ({ ...event, added: false });

function labelsAfter(first, otherLabelEvents) {
  const last = new Map(otherLabelEvents.map(({ label, added }) => [label, added]));
  return { labels: [first, ...[...last.keys()].filter((label) => last.get(label))], otherLabelEvents };
}

describe("labels of people without write access", () => {
  test.each([
    ["a template's route label counts", [before("route:docs", "stranger")], "docs"],
    ["but not past security", [before("route:docs", "stranger"), before("security", "writer")], "security"],
    ["nor past a gate", [before("route:docs", "stranger"), before("chore", "writer")], "gated"],
    [
      "a rule's label does not outrank a gate",
      [before("research", "triager"), before("chore", "writer")],
      "gated",
    ],
    [
      "a writer's leads past security",
      [before("route:docs", "writer"), before("security", "writer")],
      "docs",
    ],
    ["a later one does not count", [after("route:docs", "triager")], "change"],
    [
      "nor a later removal",
      [before("security", "triager"), removed(after("security", "triager"))],
      "security",
    ],
    [
      "a writer's removal does",
      [before("security", "triager"), removed(after("security", "writer"))],
      "change",
    ],
  ])("%s", (_, events, name) => {
    const { jobs, starts } = planOf([queued(1, labelsAfter("ai-ready", events))], setting);
    expect((starts[0]?.job ?? jobs[0]).route?.name ?? "change").toBe(name);
  });

  test("an unknown labeller's access is read first", () => {
    const plan = planOf([queued(1, labelsAfter("ai-ready", [after("bug", "newcomer")]))]);
    expect(plan).toMatchObject({ starts: [], gaps: { writers: ["newcomer"] } });
  });

  test.each([
    ["triager", "step-approval", []],
    ["writer", "to-implement", ["implement"]],
  ])("a %s's route label at a gate leads to %s", (actor, reason, roles) => {
    const stop = { reason: "step-approval", detail: "Go?", at: ago(90) };
    const piece = implementing(1, {
      issue: labelsAfter("ai-wip", [after("route:change", actor)]),
      job: { claims: [], route: { name: "gated", steps: {} }, stop },
    });
    const plan = planOf([piece], setting);
    expect([reasonsOf(plan), plan.starts.map(({ task }) => task.role)]).toEqual([[reason], roles]);
  });

  test.each([
    [[], "merge #1"],
    [[after("security", "triager")], "hand off #1 merge-ready"],
    [[after("route:security", "writer")], "hand off #1 merge-ready"],
    [
      [after("security", "writer"), removed(labelled("security", "triager", ago(1)))],
      "hand off #1 merge-ready",
    ],
  ])("on the default route, %j ends in: %s", (events, work) => {
    const config = { autoMerge: true, releaseGate: "none" };
    expect(workOf(planOf([reviewed(1, { issue: labelsAfter("ai-wip", events) })], { config }))).toEqual([
      work,
    ]);
  });
});

test.each([
  [undefined, true],
  [true, undefined],
])("where private is %s, threat notes are confidential: %s", (isPrivate, confidential) => {
  const { starts } = planOf([queued(1, { labels: ["ai-ready", "security"] })], {
    repository: { private: isPrivate },
  });
  expect(starts.map(({ task }) => [task.role, task.step.confidential])).toEqual([
    ["report-threats", confidential],
  ]);
});

test.each([
  ["stranger", undefined],
  ["owner", 101],
])("a route that starts afresh takes the pull request of the %s for %s", (author, pull) => {
  const piece = {
    ...queued(1, { labels: ["ai-ready", "chore"] }),
    pull: reviewed(1, { pull: { author, labels: [] } }).pull,
  };
  const changes = { 101: reviewed(1).job.change };
  const { jobs, starts } = planOf([piece], { ...setting, changes });
  expect((starts[0]?.job ?? jobs[0]).pull).toBe(pull);
});

test("a step that was given to a role which this checkout lacks waits", () => {
  const job = { claims: [], route: { name: "docs", steps: {} }, stepOrders: { write: { role: "gone" } } };
  expect(planOf([implementing(1, { job })])).toMatchObject({
    starts: [],
    items: [{ reason: "role-unknown" }],
  });
});

test("the shipped routes' roles get implement's settings, and no others do", () => {
  const settings = { implement: "its", "write-docs": "own" };
  const roles = ["reproduce", "report-threats", "write-docs", "fix", "review-sec", "check", "constructor"];
  expect(roles.map((role) => settingFor(settings, role))).toEqual([
    "its",
    "its",
    "own",
    ...Array(4).fill(undefined),
  ]);
});

test.each([
  [{ lastFailure: 'It printed "route": 1' }, 1],
  [{ route: { name: "bugfix", steps: {} } }, 2],
  [{ stop: { reason: "step-blocked", detail: "", at: NOW } }, 2],
])("a ledger with %j has format %i, so that an older loop reads it or is told to upgrade", (job, version) => {
  const ledger = { ...EMPTY_LEDGER, version: 2, jobs: { 1: implementing(1, { job }).job } };
  expect(parseLedger(JSON.stringify(seal(ledger, "swap", NOW))).version).toBe(version);
});
