import fc from "fast-check";
import { expect, test } from "vitest";
import { play, ROUTED_HISTORY } from "./history.ts";

const seed = Number(process.env.SEED ?? 1);
const numRuns = Number(process.env.HISTORIES ?? 15);

test.each([
  ["bugfix", "merged"],
  ["bugfix", "merged", 2],
  ["security", "merge-ready"],
  ["research", "completed"],
  ["gated", "merged"],
  ["plan", "completed"],
  ["audit", "completed"],
  ["swarm", "merged"],
])("with no faults, four loops take %s to its end", async (route, end, attempts = 1) => {
  const { hub, processes } = await play({ loops: 4, autoMerge: true, routes: [route], attempts, steps: [] });

  const job = JSON.parse(hub.ledger.text).jobs[1];
  expect(job.route.name).toBe(route);
  expect(job.end?.how ?? processes[0].last.standing.items[0].reason).toBe(end);
});

test("routes keep the invariants under faults and orders, and settle", {
  timeout: 60_000 + 1000 * numRuns,
}, async () => {
  await fc.assert(
    fc.asyncProperty(ROUTED_HISTORY, async (history) => {
      await play(history);
    }),
    { seed, numRuns },
  );
});
