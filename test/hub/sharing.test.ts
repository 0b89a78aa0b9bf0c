import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { confine, HOST_KEYS } from "../../src/core/sharing/confine.ts";
import { POLL_REQUESTS_A_MINUTE, sharedPause } from "../../src/core/sharing/polling.ts";
import { thriftyPause } from "../../src/core/sharing/quota.ts";
import { shareSlots } from "../../src/core/sharing/slots.ts";
import { HOUR, MINUTE, SECOND } from "../../src/core/time.ts";
import { parseConfig } from "../../src/loop/config/parse-config.ts";
import { Seats } from "../../src/loop/hub/seats.ts";

describe("slots", () => {
  test.for([
    { slots: 4, held: [0, 0], wanted: [9, 9], shares: [2, 2] },
    { slots: 4, held: [0, 0], wanted: [9, 1], shares: [3, 1] },
    { slots: 4, held: [3, 0], wanted: [9, 9], shares: [0, 1] },
    { slots: 1, held: [0, 0], wanted: [1, 1], shares: [1, 0] },
    { slots: 2, held: [3, 0], wanted: [1, 1], shares: [0, 0] },
  ])("$slots slots, $held held and $wanted wanted give $shares", ({ slots, held, wanted, shares }) => {
    const demands = held.map((count, who) => ({ held: count, wanted: wanted[who] }));
    expect(shareSlots(slots, demands)).toEqual(shares);
  });

  test("a loop that does not take the slot it was offered loses its turn", ({ onTestFinished }) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    let slots = 0;
    const seats = new Seats(() => slots);
    const [hung, sound] = [0, 1].map(() => ({ running: () => 0, wake: vi.fn() }));
    for (const sitter of [hung, sound]) seats.settle(sitter, 1);

    slots = 1;
    seats.offer();
    expect([hung.wake.mock.calls.length, sound.wake.mock.calls.length]).toEqual([1, 0]);
    vi.advanceTimersByTime(15 * SECOND);

    expect(sound.wake).toHaveBeenCalledOnce();
    expect([seats.reserve(sound, 1), seats.reserve(hung, 1)]).toEqual([1, 0]);
  });
});

test.for([1, 5, 50, 500])("%i repositories spend one poll budget, and a quiet one less of it", (count) => {
  const all = Array.from({ length: count }, (_, index) => ({
    requests: 4 + 2 * (index % 9),
    quietFor: index * MINUTE,
  }));
  const pauses = all.map((poller) => sharedPause(poller, all));

  const total = all.reduce((sum, { requests }, index) => sum + (requests * MINUTE) / pauses[index], 0);

  expect(total).toBeCloseTo(POLL_REQUESTS_A_MINUTE);
  expect(pauses).toEqual(pauses.toSorted((a, b) => a - b));
  if (count > 10) expect(pauses.at(-1) / pauses[0]).toBeCloseTo(12);
});

describe("a quota", () => {
  const quota = (used) => [{ resource: "graphql" as const, limit: 5000, left: 5000 - used, resetsAt: HOUR }];

  test("slows nobody while it is spent at a modest pace, or once it has been reset", () => {
    expect(thriftyPause(5 * SECOND, quota(499), 0)).toBe(5 * SECOND);
    expect(thriftyPause(5 * SECOND, quota(1200), HOUR / 2)).toBe(5 * SECOND);
    expect(thriftyPause(5 * SECOND, quota(4000), HOUR)).toBe(5 * SECOND);
  });

  test("is under half spent by eight loops that find a change at every poll, at four points a tick", () => {
    const next = Array.from({ length: 8 }, (_, loop) => loop * 600);
    let used = 0;
    for (let now = 0; now < HOUR; now = Math.min(...next)) {
      used += 4;
      next[next.indexOf(now)] = now + thriftyPause(5 * SECOND, quota(used), now);
    }
    expect(used).toBeLessThan(2500);
  });
});

describe("a repository's config", () => {
  const config = (settings) => parseConfig(JSON.stringify(settings));
  const defaults = config({});
  const reaching = {
    hooks: { merged: "./notify" },
    env: { check: ["DATABASE_URL"] },
    sandbox: { allowRead: ["~"], allowDomains: ["example.com"] },
    budgetDayUsd: 5000,
  };
  const own = { checkCommand: "npm test", maxInFlight: 2, engine: { kind: "claude", model: "opus" } };

  test("decides its own work, and nothing about the host", () => {
    expect(confine(config({ ...own, ...reaching }), defaults, defaults)).toEqual({
      config: config(own),
      ignored: Object.keys(reaching),
      refused: [],
    });
  });

  test("has no key of which nobody has asked whether it reaches the host", () => {
    const schema = JSON.parse(
      readFileSync(new URL("../../schema/config.schema.json", import.meta.url), "utf8"),
    );
    const bounded = ["sandbox", "engine", "budgetDayUsd"];
    const harmless =
      `$schema humanUser agentUser ci autoMerge releaseGate maxInFlight maxAwaitingHuman maxAgents
      maxTasksPerTick maxFixRounds maxAttempts staleMinutes dependabotStallMinutes pollSeconds taskMinutes
      budgetTaskUsd budgetIssueUsd budgetTokens ciWorkflow requiredSkills quietStopMinutes busyMinutes idleMinutes
      trustedBots protectedPaths roleEngines fallbackEngines installCommand checks checkCommand maxCheckRetries
      previews`.split(/\s+/);

    const keys = Object.keys(schema.properties);

    expect(keys.sort()).toEqual([...HOST_KEYS, ...bounded, ...harmless].sort());
  });

  test("may narrow the sandbox", () => {
    const sandbox = { denyRead: ["/srv"], unixSockets: false };
    expect(confine(config({ sandbox }), defaults, defaults)).toMatchObject({
      config: { sandbox },
      ignored: [],
    });
  });

  test("gets what the host's owner granted, and no other program", () => {
    const granted = config({ ...reaching, engine: { kind: "command", command: ["agent"] } });
    const other = config({ engine: { kind: "command", command: ["other"] } });

    expect(confine(granted, granted, defaults)).toEqual({ config: granted, ignored: [], refused: [] });
    expect(confine(other, granted, defaults).refused).toEqual(["engine"]);
    expect(confine(other, defaults, defaults).refused).toEqual(["engine"]);
  });
});
