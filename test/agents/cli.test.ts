import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parseFinalObject } from "../../src/agents/cli/final-answer.ts";
import { openEngine } from "../../src/agents/open-engine.ts";
import { plant } from "../../src/agents/plant.ts";
import { openSandbox } from "../../src/agents/sandbox.ts";
import { test } from "./machine.ts";

test.for([
  ['{"a":1}', { a: 1 }],
  ['It said\r\n{"a":1}\r\nMine:\r\n```json\r\n{\r\n"a": [\r\n{"b":2}\r\n]}\r\n```\r\n', { a: [{ b: 2 }] }],
  ['{"a":1}\nis what it wants.', undefined],
  ['{"a": [\n{"b":2}\n]', undefined],
])("the answer in %j", ([message, expected]) => {
  expect(parseFinalObject(message)).toEqual(expected);
});

test("a CLI's settings are not written through a link that an agent left", ({ machine }) => {
  const { site } = machine;
  const kept = machine.write("mine/config.toml", "mine");
  mkdirSync(join(site.scratch, "a"), { recursive: true });
  symlinkSync(kept, join(site.scratch, "a/config.toml"));
  symlinkSync(join(machine.home, "mine"), join(site.scratch, "b"));

  for (const folder of ["a", "b"]) plant(site, join(site.scratch, folder, "config.toml"), "ours");

  expect([readFileSync(kept, "utf8"), readdirSync(join(site.scratch, "b"))]).toEqual([
    "mine",
    ["config.toml"],
  ]);
});

test.for([
  [
    { kind: "codex" },
    {},
    { kind: "unavailable", cause: "rejected-key" },
    "OPENAI_API_KEY. repo-ai cannot use a ChatGPT plan",
  ],
  [{ kind: "gemini" }, {}, { kind: "unavailable", cause: "outage" }, "npm install -g @google/gemini-cli"],
  [{ kind: "opencode", model: "sonnet" }, {}, { kind: "failed" }, "provider/model"],
  [
    { kind: "opencode" },
    { OPENAI_API_KEY: "made-up" },
    { kind: "failed" },
    "opencode.json, which only the sandbox can hide",
  ],
])("%j does not start, and says why", async ([engine, env, expected, words], { machine }) => {
  for (const name of ["codex", "opencode"]) machine.write(`bin/${name}`, "");
  machine.writeInWorktree({ "opencode.json": "{}" });
  const options = machine.options({
    enabled: false,
    config: { engine },
    env: { ...env, PATH: join(machine.home, "bin") },
  });

  const { end } = await openEngine({ ...options, sandbox: openSandbox(options) }).run(
    machine.turn("implement"),
  );

  expect(end).toMatchObject({ ...expected, detail: expect.stringContaining(words) });
});
