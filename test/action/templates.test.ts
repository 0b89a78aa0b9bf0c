import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { PROGRAMS } from "../../src/agents/programs.ts";
import { needsProgram } from "../support/programs.ts";
import { BOOKKEEPING, LOOP, ROOT, readTemplate } from "./actions.ts";
import { PLACEHOLDER } from "./run-steps.ts";

const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const workflows = [LOOP, BOOKKEEPING].map((file) => parse(readTemplate(file)));
const steps = workflows.flatMap(({ jobs }) => Object.keys(jobs).flatMap((name) => jobs[name].steps));

test("actionlint passes the templates, against action.yml's inputs and outputs", async (context) => {
  const actionlint = needsProgram(context, "actionlint", "conda-forge has it.");
  const cwd = mkdtempSync(join(tmpdir(), "repo-ai-actionlint-"));
  context.onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const folder of [".git", ".github/workflows"]) mkdirSync(join(cwd, folder), { recursive: true });
  cpSync(join(ROOT, "action.yml"), join(cwd, "action.yml"));
  cpSync(join(ROOT, ".github/workflows"), join(cwd, ".github/workflows"), { recursive: true });
  for (const file of [LOOP, BOOKKEEPING]) {
    writeFileSync(join(cwd, ".github/workflows", file), readTemplate(file));
    // actionlint knows the inputs of an action only when it is local.
    writeFileSync(
      join(cwd, `.github/workflows/local-${file}`),
      readTemplate(file).replaceAll(PLACEHOLDER, "./"),
    );
  }

  expect(await execa(actionlint, { cwd, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
});

test("no shell line holds an expression", () => {
  const scripts = [...steps, ...action.runs.steps].flatMap(({ run }) => run ?? []);

  expect(scripts.length).toBeGreaterThan(0);
  expect(scripts.filter((script) => script.includes("${{"))).toEqual([]);
});

test("only the default branch is checked out, and no token stays in the checkout", () => {
  const checkouts = steps.filter(({ uses }) => uses?.startsWith("actions/checkout@"));

  expect(checkouts).toHaveLength(4);
  for (const checkout of checkouts) {
    expect(checkout.with).toMatchObject({
      ref: expect.stringContaining("github.event.repository.default_branch"),
      "persist-credentials": false,
    });
  }
});

test("no run is attached to a pull request, where it would count as CI", () => {
  const events = workflows.flatMap(({ on }) => Object.keys(on));

  expect(events.filter((event) => /^(pull_request|push|merge_group)/.test(event))).toEqual([]);
});

test("no job has a name that a project's CI might have, since the base's checks are matched by name", () => {
  const names = workflows.flatMap(({ jobs }) => Object.keys(jobs).map((id) => jobs[id].name));

  expect(names).toEqual(Array(4).fill(expect.stringMatching(/^repo-ai /)));
});

test("an agent job may only read, and gets no secret but the model's", () => {
  const { agent } = workflows[0].jobs;

  expect(workflows.map(({ permissions }) => permissions)).toEqual([{}, {}]);
  expect(agent.permissions).toEqual({ contents: "read", actions: "read" });
  expect(JSON.stringify(agent).match(/secrets\.\w+/g)).toEqual([
    "secrets.ANTHROPIC_API_KEY",
    "secrets.CLAUDE_CODE_OAUTH_TOKEN",
    "secrets.OPENAI_API_KEY",
    "secrets.GEMINI_API_KEY",
    "secrets.OPENROUTER_API_KEY",
  ]);
});

test.for(Object.entries(PROGRAMS))(
  "the workflow and the tests install the verified %s",
  ([name, { npm, verified }]) => {
    const { dependencies } = JSON.parse(readFileSync(join(ROOT, "test/tools", name, "package.json"), "utf8"));

    expect(dependencies).toEqual({ [npm]: verified });
    expect(readTemplate(LOOP)).toContain(`${name}) add ${npm}@${verified}`);
  },
);
