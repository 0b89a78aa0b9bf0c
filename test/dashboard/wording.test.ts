import { expect, test } from "vitest";
import { remedyFor } from "../../src/core/seeing/remedies.ts";
import { errandOf } from "../../src/dashboard/page/errand.ts";
import { nameOf } from "../../src/dashboard/page/live.ts";

test.for([
  ["edited", "Approve", "/o/r/issues/4"],
  ["needs-detail", "Edit", "/o/r/issues/4"],
  ["needs-approval", "Review", "/o/r/pull/9/files"],
  ["threads-open", "Open", "/o/r/pull/9"],
])("%s leads to where its remedy counts", ([reason, label, url]) => {
  const need = { command: remedyFor({ reason, number: 4, pull: 9 }), url: "/o/r/pull/9" };

  expect(errandOf({ number: 4, need })).toEqual({ label, url });
});

test("two owners' repositories of one name are told apart", () => {
  const names = ["acme/api", "beta/api", "acme/web"];
  const live = { repositories: names.map((name) => ({ name })) };

  expect(names.map((repository) => nameOf(live, { repository, number: 1 }))).toEqual([
    "acme/api#1",
    "beta/api#1",
    "web#1",
  ]);
});
