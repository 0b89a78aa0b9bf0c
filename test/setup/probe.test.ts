import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, onTestFinished } from "vitest";
import { claudeEnvironment, installClaude } from "../support/claude.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { test } from "../world/world.ts";

beforeAll(async () => void (await installClaude()), 300_000);

test("the probe takes the real Claude Code through the sandbox to the model", async ({ world }) => {
  const model = await startScriptedModel(() => ({ answer: { outcome: "no-change", summary: "Here." } }));
  onTestFinished(() => model.close());
  const env = await claudeEnvironment({ home: world.home, modelUrl: model.url });
  world.configure({ engine: { kind: "claude" } });

  const { stdout } = await world.cli(["doctor", "--probe", "--yes", "--json"], { env });

  const { findings } = JSON.parse(stdout);
  for (const id of ["sandbox", "engine", "probe"])
    expect(findings.find((finding) => finding.id === id)).toMatchObject({ severity: "pass" });
  expect(model.requests).toHaveLength(1);
});

test("doctor speaks of every engine in the config: its version, its key and its price", async ({ world }) => {
  const bin = join(world.home, "bin");
  mkdirSync(bin);
  for (const name of ["codex", "gemini"])
    writeFileSync(join(bin, name), "#!/bin/sh\necho 0.1.0\n", { mode: 0o755 });
  const base = await claudeEnvironment({ home: world.home, modelUrl: "http://127.0.0.1:1" });
  const env = { ...base, PATH: bin + delimiter + base.PATH, OPENAI_API_KEY: "made-up" };
  world.configure({
    engine: { kind: "claude" },
    roleEngines: { "review-code": { kind: "codex" } },
    fallbackEngines: [{ kind: "gemini" }],
    prices: { gemini: { input: 2, output: 12 } },
  });

  const { stdout, exitCode } = await world.cli(["doctor", "engine", "--json"], { env });

  expect(exitCode).toBe(1);
  expect(
    JSON.parse(stdout).findings.map(({ severity, message, hint }) => `${severity}: ${message} ${hint}`),
  ).toEqual([
    expect.stringMatching(/^pass: .*Claude Code .* the version that repo-ai was verified on/),
    expect.stringMatching(/^note: .*Codex 0\.1\.0\. repo-ai was verified on .*@openai\/codex@/),
    expect.stringMatching(/^failure: Gemini CLI has no API key.*GEMINI_API_KEY.*cannot use a Google sign-in/),
    expect.stringMatching(/^note: Codex names no price.*\$5\.00 in and \$30\.00 out.*"prices"/),
  ]);
});
