import { expect, test } from "vitest";
import { tick } from "../../src/core/tick.ts";
import { HOUR } from "../../src/core/time.ts";
import { ago, NOW, snapshotOf } from "../core/builders.ts";

test("clean-up takes the expired and the merged, never a permanent one, and wakes for the next expiry", () => {
  const made = { createdAt: ago(600), pulls: [] };
  const merged = { ...made, pulls: [{ number: 7, state: "merged" as const, closedAt: ago(5) }] };
  const workspaces = [
    { ...made, name: "expired", expiresAt: ago(1) },
    { ...made, name: "temporary", expiresAt: NOW + HOUR },
    { ...made, name: "unused" },
    { ...merged, name: "merged" },
    { ...merged, name: "permanent", permanent: true },
  ];

  const { cleanups, wakeAt } = tick(snapshotOf([], { workspaces }));

  expect(cleanups.map(({ workspace }) => workspace)).toEqual(["expired", "merged"]);
  expect(wakeAt).toBe(NOW + HOUR);
});
