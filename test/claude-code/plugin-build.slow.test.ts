import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { PACKAGE } from "./fixtures.ts";

const SOURCES = [
  "package.json",
  "package-lock.json",
  ".npmrc",
  "tsconfig.json",
  "routes",
  "schema",
  "scripts",
  "skills",
  "src",
];

test("a plugin without build output builds itself once, and keeps that off stdout", async () => {
  const plugin = mkdtempSync(join(tmpdir(), "repo-ai plugin-"));
  onTestFinished(() => rmSync(plugin, { recursive: true }));
  const filter = (path) => !path.endsWith(".generated.js");
  for (const name of SOURCES) cpSync(join(PACKAGE, name), join(plugin, name), { recursive: true, filter });
  const launch = () =>
    execa("sh", [join(plugin, "skills/ai-loop/repo-ai.sh"), "--version"], { cwd: tmpdir() });

  expect(await launch()).toMatchObject({
    stdout: manifest.version,
    stderr: expect.stringContaining("Building"),
  });
  expect(await launch()).toMatchObject({ stdout: manifest.version, stderr: "" });
});
