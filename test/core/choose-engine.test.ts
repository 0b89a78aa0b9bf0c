import { expect, test } from "vitest";
import { Board } from "../../src/core/board.ts";
import { addClaim } from "../../src/core/ledger/claims.ts";
import { chooseEngine } from "../../src/core/rules/choose-engine.ts";
import { enginesInUse } from "../../src/core/steering/engines.ts";
import { tick } from "../../src/core/tick.ts";
import { HOUR } from "../../src/core/time.ts";
import { ago, NOW, queued, snapshotOf, TODAY } from "./builders.ts";
import { planOf, reasonsOf } from "./plans.ts";

const fallbackEngines = [{ kind: "codex", model: "large" }, { kind: "gemini" }];
const rest = (cause, until = NOW + HOUR) => ({ cause, until, detail: "Resting." });
const steering = (more) => ({ items: {}, pauses: {}, heard: {}, owed: [], ...more });

function choiceOf(config, ledger = {}) {
  const plan = planOf([queued(1)], { config, ledger });
  return plan.starts.length > 0 ? plan.starts[0].task.override : reasonsOf(plan)[0];
}

test.for([
  [undefined, { engine: "codex", model: "large" }],
  [{ engine: "gemini" }, { engine: "gemini" }],
  [{ engine: "codex" }, { engine: "codex", model: "large" }],
  [
    { engine: "codex", model: "small" },
    { engine: "codex", model: "small" },
  ],
  [{ model: "opus" }, { engine: "codex", model: "large" }],
])("over a role's engine, the issue's override %j gives %j", ([override, expected]) => {
  const config = { roleEngines: { implement: { kind: "codex", model: "large" } } };

  expect(choiceOf(config, { steering: steering({ items: { 1: { at: ago(5), override } } }) })).toEqual(
    expected,
  );
});

test.for([
  ["no limit", {}, undefined],
  ["a limit that has ended", { claude: rest("usage-limit", ago(1)) }, undefined],
  ["a limit", { claude: rest("usage-limit") }, { engine: "codex", model: "large" }],
  [
    "a limit, and a fallback that is down",
    { claude: rest("usage-limit"), codex: rest("outage") },
    { engine: "gemini" },
  ],
  [
    "limits all round",
    { claude: rest("usage-limit"), codex: rest("usage-limit"), gemini: rest("usage-limit") },
    "engine-paused",
  ],
  ["a rejected key", { claude: rest("rejected-key") }, "engine-paused"],
])("fallback with %s", ([_, pauses, expected]) => {
  expect(choiceOf({ fallbackEngines }, { pauses })).toEqual(expected);
});

test("an attempt's engine beats the role's and the issue's, and has no fallback", () => {
  const choose = (pauses) => {
    const snapshot = snapshotOf([], {
      config: { fallbackEngines, roleEngines: { implement: { kind: "codex", model: "large" } } },
      ledger: {
        pauses,
        steering: steering({ items: { 1: { at: ago(5), override: { engine: "gemini" } } } }),
      },
    });
    return chooseEngine({ board: new Board(snapshot), job: { number: 1 } }, "implement", {
      engine: "opencode",
    });
  };

  expect(choose({})).toEqual({ override: { engine: "opencode" } });
  expect(choose({ opencode: rest("usage-limit") })).toMatchObject({ reason: "engine-paused" });
});

test.for([
  [{ engine: { kind: "claude" } }, 1],
  [{ engine: { kind: "command", command: ["agent"] } }, 1],
  [{ engine: { kind: "command", command: ["agent"] }, fallbackEngines: [{ kind: "claude" }] }, 0],
  [{ engine: { kind: "codex" }, fallbackEngines: [{ kind: "claude" }] }, 0],
])("a subscription lifts the day's budget only for its own engine: %j", ([config, starts]) => {
  const ledger = { today: { day: TODAY, usd: 100 } };

  expect(planOf([queued(1)], { config, ledger, subscription: true }).starts).toHaveLength(starts);
});

test("a writer's pause is never got round by a fallback, and skips a paused one", () => {
  const paused = (engine) => ({
    pauses: { claude: rest("usage-limit") },
    steering: steering({ pauses: { [engine]: { by: "writer" } } }),
  });

  expect(choiceOf({ fallbackEngines }, paused("claude"))).toBe("paused");
  expect(choiceOf({ fallbackEngines }, paused("codex"))).toEqual({ engine: "gemini" });
});

test.for([
  ["claude", "codex"],
  ["night shift", "night shift"],
])("the loop %s signs a fallback's work as %s", ([agent, expected]) => {
  const snapshot = snapshotOf([queued(1)], {
    config: { fallbackEngines },
    ledger: { pauses: { claude: rest("usage-limit") } },
  });

  const ledger = addClaim(snapshot.ledger, tick(snapshot).starts[0], "id", { agent }, snapshot);

  expect(ledger.jobs[1].claims[0].owner.agent).toBe(expected);
});

test("every engine that the config names is in use, once", () => {
  const { config } = snapshotOf([], {
    config: { fallbackEngines, roleEngines: { "review-code": { kind: "gemini" } } },
  });

  expect(enginesInUse(config).map(({ kind }) => kind)).toEqual(["claude", "gemini", "codex"]);
});
