import { expect, test } from "vitest";
import type { Issue } from "../../src/core/model/board.ts";
import { ago, check, implementing, labelled, queued, reviewed } from "./builders.ts";
import { planOf, reasonsOf, workOf } from "./plans.ts";

const withLabels = (number: number, ...labels: string[]) =>
  queued(number, { labels: ["ai-ready", ...labels] });

test("issues start by priority, then bugs, then age, until the slots are full", () => {
  const board = [
    queued(1),
    queued(2, { createdAt: ago(5000) }),
    withLabels(3, "bug"),
    withLabels(4, "p3"),
    withLabels(5, "p1"),
    withLabels(6, "p1", "bug"),
    withLabels(7, "p2", "p0"),
  ];

  expect(workOf(planOf(board))).toEqual([
    ...[7, 6, 5, 4, 3, 2].map((number) => `pickup #${number}`),
    "skip #1 no-slot",
  ]);
});

test.for<[string, Partial<Issue>]>([
  ["held", { labels: ["ai-ready", "holding"] }],
  ["untrusted-labeller", { labelEvents: [labelled("ai-ready", "triager")] }],
  ["untrusted-author", { author: "stranger" }],
  ["edited", { edits: [{ actor: "stranger", at: ago(5) }] }],
  ["blocker-open: #7", { blockedBy: ["#7"] }],
  ["blocker-open: #7", { body: "**Depends on:** #6 and #7" }],
  ["blocker-dropped: #8", { body: "Blocked by #8" }],
  ["blocker-unknown: #9", { body: "Depends on #9" }],
  ["blocker-unknown: other/project#1", { body: "Depends on other/project#1" }],
  ["blocker-cycle: #1 → #1", { body: "Depends on #1" }],
])("an issue skipped as %s leaves its slot to the next", ([reason, issue]) => {
  const plan = planOf([queued(1, issue), queued(2)], {
    config: { maxInFlight: 1 },
    blockers: { "#1": "open", "#6": "done", "#7": "open", "#8": "dropped", "#9": "missing" },
  });

  expect(workOf(plan)).toEqual(["pickup #2", `skip #1 ${reason}`]);
});

test("each issue in a cycle is told the way round", () => {
  const plan = planOf([queued(1, { body: "Depends on #2" }), queued(2, { blockedBy: ["#1"] })], {
    blockers: { "#1": "open", "#2": "open" },
  });

  expect(workOf(plan)).toEqual([
    "skip #1 blocker-cycle: #1 → #2 → #1",
    "skip #2 blocker-cycle: #2 → #1 → #2",
  ]);
});

test("an issue that could not be read keeps its slot, and is asked for", () => {
  const second = queued(2);
  const plan = planOf([queued(1), second], { config: { maxInFlight: 1 }, issues: [second.issue] });

  expect(workOf(plan)).toEqual(["skip #1 unread", "skip #2 no-slot"]);
  expect(plan).toMatchObject({ gaps: { candidates: [1] }, unsettled: true, writes: [] });
});

test("a file named by work in flight, or by this tick's pickups, is an overlap; a manifest is not", () => {
  const plan = planOf([
    implementing(1, { job: { paths: ["src/a.ts"] } }),
    queued(2, { body: "See `./src/a.ts:12`." }),
    queued(3, { body: "Change src/b.ts and package.json." }),
    queued(4, { title: "Tidy src/b.ts" }),
    queued(5, { body: "Change src/c.ts and package.json." }),
  ]);

  expect(workOf(plan)).toEqual([
    "pickup #3",
    "pickup #5",
    "skip #2 overlap: src/a.ts, with #1",
    "skip #4 overlap: src/b.ts, with #3",
  ]);
});

test("a pull request that waits for a person frees its slot, and one that waits for CI does not", () => {
  const waiting = [
    reviewed(1, { pull: { labels: ["merge-ready"] } }),
    reviewed(2, { pull: { checks: [check("pending")] } }),
  ];

  const plan = planOf([...waiting, queued(3), queued(4)], { config: { maxInFlight: 2 } });

  expect(workOf(plan)).toEqual(["pickup #3", "skip #4 no-slot"]);
});

test("nothing new starts while maxAwaitingHuman pull requests wait for a person", () => {
  const waiting = [1, 2].map((number) => reviewed(number, { pull: { labels: ["merge-ready"] } }));
  const workWith = (maxAwaitingHuman: number) =>
    workOf(planOf([...waiting, queued(3)], { config: { maxAwaitingHuman } }));

  expect(workWith(2)).toEqual(["skip #3 awaiting-human-limit"]);
  expect(workWith(3)).toEqual(["pickup #3"]);
});

test("work in flight gets a tick's tasks before new work does", () => {
  const plan = planOf([queued(1), queued(2), reviewed(3, { job: { verdicts: [] } })], {
    config: { maxTasksPerTick: 3 },
  });

  expect(workOf(plan)).toEqual(["pickup #1", "skip #2 tick-full", "review-code #3", "review-sec #3"]);
});

test("a label that outlives its job starts nothing, and a new one starts a new branch", () => {
  const ended = (...labelEvents: Issue["labelEvents"]) =>
    reviewed(1, {
      issue: { labels: ["ai-ready"], labelEvents: [labelled("ai-ready"), ...labelEvents] },
      pull: { state: "closed" },
      job: { end: { how: "closed", at: ago(10), tidied: true } },
    });

  expect(workOf(planOf([ended()]))).toEqual([]);
  expect(planOf([ended(labelled("ai-ready", "writer", ago(1)))]).pickups).toEqual([
    { number: 1, title: "Task 1", branch: "ai-1-task-1-2" },
  ]);
});

test.for(["merged", "closed"] as const)(
  "a pull request that was %s while the ledger was lost is not written again",
  (state) => {
    const { issue, pull } = reviewed(1, { pull: { state } });

    const plan = planOf([{ issue, pull }]);

    expect(reasonsOf(plan)).toEqual([state]);
    expect(plan.starts).toEqual([]);
  },
);

test("an issue that still reads as open just after its merge is not started again until the read can be believed", () => {
  const mergedAt = (at: number) => ({
    ...queued(1, { labelEvents: [labelled("ai-ready", "writer", ago(4))] }),
    job: { ...implementing(1).job, claims: [], end: { how: "merged", at, tidied: true } as const },
  });

  expect(planOf([mergedAt(ago(1))])).toMatchObject({ starts: [], wakeAt: ago(-1) });
  expect(workOf(planOf([mergedAt(ago(3))]))).toEqual(["pickup #1"]);
});
