import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { LABELS } from "../../src/core/labels.ts";
import { parseConfig } from "../../src/loop/config/parse-config.ts";
import { test } from "../world/world.ts";
import { CI, findings, fix, read, write } from "./site.ts";

test("fix config adds a schema that resolves and the unset defaults, and keeps the rest", async ({
  world,
}) => {
  const before = '\uFEFF{\r\n\t// ours\r\n\t"mine": [1,2],\r\n\t"maxInFlight":2';
  write(world.root, { ".repo-ai.json": `${before}\r\n}\r\n` });

  const { notes } = await fix(world, "config");

  const after = read(world.root, ".repo-ai.json");
  expect(after.startsWith(`${before},\r\n\t"$schema"`)).toBe(true);
  expect(after).not.toMatch(/[^\r]\n/);
  const { $schema, ...config } = parseConfig(after.slice(1).replace('"mine": [1,2],', ""));
  expect(config).toEqual(parseConfig('{"maxInFlight": 2}'));
  expect(JSON.parse(read(world.root, $schema))).toHaveProperty("$schema");
  expect(notes).toEqual([expect.stringContaining("mine")]);
  expect((await fix(world, "config")).steps).toEqual([]);
});

test("fix commands leaves a command that is set, even to nothing", async ({ world }) => {
  write(world.root, { ".repo-ai.json": '{"installCommand": ""}', "Cargo.toml": "", "Cargo.lock": "" });
  await fix(world, "commands");
  expect(read(world.root, ".repo-ai.json")).toBe('{"installCommand": "", "checkCommand": "cargo test"}');
});

test("fix labels creates what is missing and restores what drifted, whatever its case", async ({ world }) => {
  const { github } = world;
  github.owner.openIssue({ title: "Old", labels: ["AI-Ready", "bug"] });
  expect(await findings(world, "labels")).toEqual([
    expect.stringMatching(/^warning: Labels are missing: ai-wip/),
    "note: Labels have another colour or description: ai-ready.",
  ]);

  await fix(world, "labels");

  expect(github.labels()).toHaveLength(Object.keys(LABELS).length + 1);
  expect(github.labels()).toContainEqual({ name: "AI-Ready", ...LABELS["ai-ready"] });
  expect((await fix(world, "labels")).steps).toEqual([]);
});

test("repo-settings proposes the checks of the latest pull request run, in a rule of their own", async ({
  openWorld,
}) => {
  const world = await openWorld({ files: CI });
  const { github } = world;
  github.addRuleset({ name: "Ours", linearHistory: true });
  const [ours] = github.rules();
  const { headSha } = github.pull(
    github.writer.openPull({ title: "Fix it", head: "fix", files: { a: "a" } }),
  );
  github.reportJob(headSha, { name: "test", conclusion: "success" });
  github.reportJob(headSha, { name: "docs", conclusion: "skipped" });
  github.reportJob(github.sha(), { name: "deploy", event: "push", conclusion: "success" });

  const { notes } = await fix(world, "repo-settings");
  expect(github.settings()).toMatchObject({
    mergeMethods: ["squash"],
    allowAutoMerge: true,
    deleteBranchOnMerge: true,
  });
  expect(notes).toEqual([expect.stringContaining("--yes requires none")]);
  expect(github.rules()).toEqual([ours]);

  await fix(world, "repo-settings", { requireChecks: true });
  expect(github.rules()).toEqual([
    ours,
    expect.objectContaining({ branch: "main", requiredChecks: ["test"] }),
  ]);
  expect((await fix(world, "repo-settings", { requireChecks: true })).steps).toEqual([]);
});

test("repo-settings drops a deadlocking review only on its own yes, and nothing else with it", async ({
  world,
}) => {
  const { github } = world;
  const rules = { requiredApprovals: 1, requiredChecks: ["ci"], strict: true, requireThreadResolution: true };
  github.addRuleset({ ...rules, mergeMethods: ["squash"], linearHistory: true });
  github.protectBranch(rules);
  const before = github.rules();

  expect((await fix(world, "repo-settings")).notes).toEqual([expect.stringContaining("review stays")]);
  expect(github.rules()).toEqual(before);

  await fix(world, "repo-settings", { dropReview: true });
  expect(github.rules()).toEqual(before.map((rule) => ({ ...rule, requiredApprovals: 0 })));
});

test("repo-settings keeps a review that a person can give, and a merge method that a rule needs", async ({
  world,
}) => {
  world.configure({ agentUser: "writer" });
  world.github.addRuleset({ requiredApprovals: 1, mergeMethods: ["rebase"] });

  await fix(world, "repo-settings", { dropReview: true });

  expect(world.github.rules()).toMatchObject([{ requiredApprovals: 1 }]);
  expect(world.github.settings().mergeMethods).toContain("rebase");
});

test("repo-settings is for admins", async ({ world }) => {
  world.env.GH_TOKEN = world.github.tokens.writer;
  await expect(fix(world, "repo-settings")).rejects.toMatchObject({ code: "not-admin" });
  expect(world.github.requests({ write: true })).toEqual([]);
});

test.for(["bookkeeping", "loop"])(
  "fix action installs %s, and keeps an edited copy unless forced",
  async (template, { world }) => {
    const path = `.github/workflows/repo-ai-${template}.yml`;
    const options = { template, uses: "acme/loop@v1" };
    world.configure({ ciWorkflow: "main.yml" });
    write(world.root, { ".github/workflows/main.yml": "name: Build, then test\n" });

    await fix(world, "action", options);
    const installed = read(world.root, path);
    expect(installed).toContain("uses: acme/loop@v1");
    expect(installed).toContain('workflows: ["Build, then test"]');
    expect(installed).not.toContain("OWNER/");
    expect((await fix(world, "action", options)).steps).toEqual([]);

    write(world.root, { [path]: `${installed}# mine\n` });
    expect((await fix(world, "action", options)).changed).toBe(false);
    await fix(world, "action", { ...options, force: true });
    expect(read(world.root, path)).toBe(installed);
  },
);

test("fix action escapes what GitHub would read as a pattern in the CI workflow's name", async ({
  world,
}) => {
  write(world.root, { ".github/workflows/c-cpp.yml": 'name: "[all] C/C++ CI"\n' });

  await fix(world, "action", { uses: "acme/loop@v1" });

  const { on } = parse(read(world.root, ".github/workflows/repo-ai-bookkeeping.yml"));
  expect(on.workflow_run.workflows).toEqual([String.raw`\[all\] C/C\+\+ CI`]);
});

test("fix action says what the whole loop still needs: a token, and the CI workflow's name", async ({
  world,
}) => {
  const { notes } = await fix(world, "action", { uses: "acme/loop@v1", template: "loop" });

  expect(notes).toEqual([expect.stringContaining("REPO_AI_TOKEN"), expect.stringContaining("workflow_run")]);
});

test("fix action refuses what is no location or no template", async ({ world }) => {
  for (const options of [
    { uses: "acme/loop" },
    { uses: "a/b@c\nrun: x" },
    { uses: "a/b@c", template: "../x" },
  ])
    await expect(fix(world, "action", options)).rejects.toMatchObject({ code: "usage" });
  expect(existsSync(join(world.root, ".github"))).toBe(false);
});
