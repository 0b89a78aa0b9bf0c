import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseLedger } from "../../src/core/ledger/document.ts";

// What users have stored must open in every later release. A new format adds a file; these never change.

test("a ledger of format 1 opens whole", () => {
  const text = readFileSync(new URL("ledger-1.json", import.meta.url), "utf8");

  const ledger = parseLedger(text);

  expect(ledger).toEqual(JSON.parse(text));
  const states = Object.values(ledger.jobs).map(
    ({ end, stop, claims, verdicts }) => end?.how ?? stop?.reason ?? claims[0]?.role ?? verdicts[0]?.verdict,
  );
  expect(states).toEqual(["merged", "pass", "question", "implement"]);
});

test("a ledger of format 2, with a route and several attempts, opens whole", () => {
  const text = readFileSync(new URL("ledger-2.json", import.meta.url), "utf8");

  const ledger = parseLedger(text);

  expect(ledger).toEqual(JSON.parse(text));
  expect(ledger).toMatchObject({ version: 2, jobs: { 1: { route: { name: "bugfix" }, contest: {} } } });
});
