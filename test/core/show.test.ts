import { expect, test } from "vitest";
import { marker } from "../../src/core/marker.ts";
import type { StopReason } from "../../src/core/model/ledger.ts";
import { adopted, ago, check, comment, implementing, type Piece, queued, reviewed } from "./builders.ts";
import { actionsOf, commentOn, planOf } from "./plans.ts";

const stopped = (reason: StopReason, detail = "Why.") => ({
  claims: [],
  stop: { reason, detail, at: ago(1) },
});

test("the comment says the state, the next step, the turn, the agent and the cost", () => {
  const spend = { usd: 1.5, outputTokens: 900, unpricedTokens: 0, estimated: true };

  const plan = planOf([reviewed(1, { job: { agent: "night-shift", spend } })]);

  expect(commentOn(plan, 101)?.split("\n\n")).toEqual([
    marker("status"),
    "**Reviewed, green and mergeable.**",
    "Merge it, or send it back: request changes, comment on a line, or add `ai-changes`.",
    "<sub>Turn: @owner · Agent: night-shift · Cost so far: about $1.50 (an estimate: on a subscription) · `merge-ready` · automated by repo-ai</sub>",
  ]);
  expect(commentOn(plan, 1)).toMatch(/Turn: @owner · Agent: night-shift .* Pull request: #101/);
});

test("on the issue, the next step says that its labels go on the pull request", () => {
  const plan = planOf([reviewed(1, { job: stopped("rounds-spent") })]);

  expect(commentOn(plan, 1)).toContain("add `ai-review` to #101, or add `ai-changes` to #101");
});

test("while its pull request is under way, the issue points to it", () => {
  const plan = planOf([reviewed(1, { pull: { checks: [check("pending")] }, job: { agent: "night-shift" } })]);

  expect(commentOn(plan, 1)).toMatch(/In progress in #101.*Agent: night-shift/s);
});

test("the way to go on is the one that works for this item", () => {
  const advice = (piece: Piece, number: number) =>
    commentOn(planOf([piece]), number)
      ?.split("\n\n")
      .filter((paragraph) => !paragraph.startsWith("Route "))
      .at(-2);

  expect(advice(implementing(1, { job: stopped("agent-blocked") }), 1)).toBe(
    "Remove the obstacle, then add `ai-ready` to the issue.",
  );
  expect(advice(adopted(1, "writer", { job: stopped("agent-blocked") }), 101)).toBe(
    "Remove the obstacle, then add `ai-review` to the pull request.",
  );
  expect(advice(implementing(1, { job: stopped("no-change") }), 1)).not.toContain("pull request");
  expect(advice(reviewed(1, { job: stopped("no-change") }), 101)).toContain("add `ai-review`");
});

test("a duplicate of the loop's comment is deleted, and a stranger's imitation is ignored", () => {
  const comments = ["stranger", "owner", "owner"].map((author, index) =>
    comment(author, marker("status"), ago(9 - index)),
  );

  const plan = planOf([implementing(1, { issue: { comments } })]);

  expect(plan.writes.map(({ action }) => action)).toMatchObject([
    { kind: "update-comment", comment: comments[1]?.id },
    { kind: "delete-comment", comment: comments[2]?.id },
  ]);
});

test("a suggestion is closed after 30 quiet days, unless someone has taken it up", () => {
  const suggestion = (number: number, days: number, ...labels: string[]) =>
    queued(number, { labels: ["ai-suggested", ...labels], updatedAt: ago(days * 24 * 60) });

  const plan = planOf([suggestion(1, 29), suggestion(2, 30), suggestion(3, 30, "holding")]);

  expect(actionsOf(plan, "close-issue")).toMatchObject([{ on: { number: 2 }, completed: false }]);
  expect(plan.starts).toEqual([]);
});
