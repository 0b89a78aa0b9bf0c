import { expect, test } from "vitest";
import { parseConfig } from "../../src/loop/config/parse-config.ts";
import { createBench, edit, workOf } from "../task/bench.ts";
import { writeFiles } from "../world/agents.ts";
import { test as scenario } from "../world/world.ts";

const checks = [
  { name: "tidy", run: "! grep -q messy *.txt", fix: "echo tidy > b.txt" },
  { name: "test", run: "! grep -l bad *.txt" },
  { name: "docs", run: "false", paths: ["docs", "!*.png"] },
  { name: "slow", run: "sleep 60", profiles: ["full"], timeoutMinutes: 0.002 },
];

test("the loop runs the steps that the change selects, and a fixer before the agent is asked", async () => {
  const { perform, turns } = await createBench({ "a.txt": "good" }, { checks });

  const work = workOf(
    await perform({}, [
      edit({ "b.txt": "messy", "c.txt": "bad", "docs/a.png": "" }),
      edit({ "c.txt": "good" }),
    ]),
  );

  expect(turns[1]?.followUp).toMatch(/check.? --step test`/);
  expect(work.evidence).toEqual({
    commit: work.commit,
    checks: [
      { name: "tidy", state: "passed" },
      { name: "test", state: "passed" },
      { name: "docs", state: "skipped" },
    ],
  });
});

test("a step that the base fails too does not excuse a later one", async () => {
  const plan = [{ name: "red", run: "echo FAIL old; false" }, checks[1]];
  const { perform } = await createBench({ "a.txt": "good" }, { checks: plan, maxCheckRetries: 0 });
  expect((await perform({}, [edit({ "b.txt": "bad" })])).outcome).toMatchObject({ reason: "check-failed" });
});

test.for([
  [{ checks, checkCommand: "true" }, "both"],
  [{ checks: [checks[0], checks[0]] }, 'named "tidy"'],
  [{ checks: [{ name: "a", run: " " }] }, "is empty"],
  [{ previews: [{ name: "a", paths: ["a"] }] }, "neither"],
])("a plan that would check less than it seems to is refused: %#", ([config, words]) => {
  expect(() => parseConfig(JSON.stringify(config))).toThrow(String(words));
});

scenario("check selects, fixes, reuses and stops steps, with no token", async ({ world }) => {
  world.configure({ checks });
  writeFiles(world.root, { "b.txt": "messy" });
  const check = async (...args) => {
    const { stdout, exitCode } = await world.cli(["check", "--json", "--changed", "HEAD", ...args], {
      env: { GH_TOKEN: "" },
    });
    const { steps = [], nextCommandArgs } = JSON.parse(stdout || "{}");
    return [exitCode, steps.map(({ state }) => state).join(" "), nextCommandArgs?.join(" ")];
  };

  expect(await check()).toEqual([1, "failed not-run skipped skipped", "check --step tidy"]);
  expect(await check("--fix")).toEqual([0, "passed passed skipped skipped", undefined]);
  expect(await check("--profile", "full")).toEqual([
    1,
    "reused reused skipped timed-out",
    "check --step slow",
  ]);
  writeFiles(world.root, { "b.txt": "bad" });
  expect(await check()).toEqual([1, "passed failed skipped skipped", "check --step test"]);
  expect(await check("--step", "tset")).toEqual([2, "", undefined]);
});

test("the loop reuses its own pass for the very same files and plan, and for no others", async () => {
  const { perform, shells, bench } = await createBench({}, { checks: [{ name: "test", run: "true" }] });
  const runsAfter = async (files) => {
    const { evidence } = workOf(await perform({}, [edit(files)]));
    expect(evidence?.checks).toEqual([{ name: "test", state: "passed" }]);
    return shells.length;
  };

  expect(await runsAfter({ "a.txt": "1" })).toBe(1);
  expect(await runsAfter({ "a.txt": "1" })).toBe(1);
  expect(await runsAfter({ "a.txt": "2" })).toBe(2);
  bench.config.checks = [{ name: "test", run: "true again" }];
  expect(await runsAfter({ "a.txt": "2" })).toBe(3);
});
