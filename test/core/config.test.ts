import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "vitest";
import { readConfig } from "../../src/loop/config/read-config.ts";

const test = base.extend({
  root: async ({ task: _ }, use) => {
    const root = mkdtempSync(join(tmpdir(), "config-"));
    await use(root);
    rmSync(root, { recursive: true });
  },
});

function read(root, content) {
  writeFileSync(join(root, ".repo-ai.json"), content);
  return readConfig(root);
}

test("a missing file means the defaults", ({ root }) => {
  expect(readConfig(root)).toMatchObject({
    engine: { kind: "claude" },
    maxInFlight: 6,
    maxFixRounds: 2,
    staleMinutes: 45,
    dependabotStallMinutes: 30,
    autoMerge: false,
    maxAwaitingHuman: 10,
    maxAgents: 4,
    maxTasksPerTick: 8,
    pollSeconds: 5,
    budgetTaskUsd: 10,
    budgetIssueUsd: 30,
    budgetDayUsd: 100,
    budgetTokens: 400_000,
  });
});

test("a byte-order mark, CRLF, comments and trailing commas change nothing", ({ root }) => {
  const clean = read(root, '{"$schema": "x", "maxInFlight": 2}');
  expect(
    read(root, '\ufeff{\r\n  // two at once\r\n  "$schema": "x", /* ! */ "maxInFlight": 2,\r\n}\r\n'),
  ).toEqual(clean);
});

test.for([
  ['{\n "maxInflight": 2\n}', 'line 2: "maxInflight" is not a setting', 'Did you mean "maxInFlight"?'],
  ['{\n\n "max_fix_rounds": 2}', 'line 3: "max_fix_rounds" is not', 'Did you mean "maxFixRounds"?'],
  ['{\n "maxInFlight": "2"\n}', 'line 2: "maxInFlight" is "2"', "a whole number without quotes"],
  ['{\n "maxAgents": 0\n}', 'line 2: "maxAgents" is 0, but must be >= 1', "Correct it"],
  ['{\n "autoMerge": "yes"\n}', 'line 2: "autoMerge" is "yes"', "true or false"],
  ['{\n "ci": "off"\n}', 'line 2: "ci" is "off"', 'Use "auto" or "none".'],
  ['{\n "engine": "claude"\n}', 'line 2: "engine" is "claude"', '{"kind": "claude"}'],
  ['{"engine": {\n "kind": "cloud"}}', 'line 2: "engine.kind" is "cloud"', '"claude" or "codex"'],
  ['{"engine": {"kind": "command"}}', '"engine" lacks "command"', 'Add "command"'],
  ['{"engine": {"kind": "command",\n "command": "my-agent arg"}}', 'line 2: "engine.command" is', "a list"],
  [
    '{"engine": {"kind": "claude", "models": {\n "implemnt": "x"}}}',
    'line 2: "engine.models.implemnt"',
    '"implement"?',
  ],
  ['{"noSandbox": true}', '"noSandbox" is not a setting', ""],
  ['{"__proto__": {"autoMerge": true}}', '"__proto__" is not a setting', "Remove it"],
  ['{"ci": "none",\n "ci": "auto"}', 'line 2: "ci" is set twice', "Keep one"],
  ['{"ci": "none"\n "autoMerge": true}', "line 2: this is not valid JSON", "Put a comma"],
  ["{“ci”: “none”}", "not valid JSON at “ci”", "straight double quotes"],
  ['{"ci":\u00a0"none"}', "<U+00A0>", "plain spaces"],
  ["[]", "the file is []", "an object"],
  ["", "the file is empty", "Write {}"],
  [Buffer.from("\ufeff{}", "utf16le"), "cannot be read", "UTF-8"],
])("%j is refused with its line and a fix", ([content, message, hint], { root }) => {
  expect(() => read(root, content)).toThrow(
    expect.objectContaining({
      message: expect.stringContaining(message),
      details: expect.objectContaining({ usage: true, hint: expect.stringContaining(hint) }),
    }),
  );
});

test("a broken link or a folder is not taken for an absent file", ({ root }) => {
  symlinkSync("nowhere", join(root, ".repo-ai.json"));
  expect(() => readConfig(root)).toThrow("cannot be read");
  mkdirSync(join(root, "nowhere"));
  expect(() => readConfig(root)).toThrow("cannot be read");
});
