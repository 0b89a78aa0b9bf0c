import { expect, test } from "vitest";
import { LedgerStore } from "../../src/loop/ledger-store.ts";

test("changes that wait for their turn share one push, and all survive its loss", async () => {
  const outcomes = [{ state: "lost" }, { state: "landed", commit: "c" }];
  const pushed = [];
  const repo = {
    fetchLedger: async () => undefined,
    pushLedger: async ({ text }) => pushed.push(JSON.parse(text).today.usd) && outcomes.shift(),
  };
  const store = new LedgerStore(repo, {
    now: () => 0,
    newId: () => `id${pushed.length}`,
    backOff: async () => {},
  });
  const spend = (usd) =>
    store.swapTogether((ledger) => ({
      ledger: { ...ledger, today: { ...ledger.today, usd: ledger.today.usd + usd } },
      before: ledger.today.usd,
    }));

  const drafts = await Promise.all([1, 2, 4].map(spend));

  expect(drafts.map(({ before }) => before)).toEqual([0, 1, 3]);
  expect(pushed).toEqual([7, 7]);
});
