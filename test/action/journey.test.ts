import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { projectWithAgent } from "../support/agent-project.ts";
import { BOOKKEEPING, LOOP, test } from "./actions.ts";

// A round is many processes, on a machine that may be busy.
vi.setConfig({ testTimeout: 300_000 });

test("a labelled issue becomes merge-ready on runners, and no agent job can write", async ({ actions }) => {
  const { github } = actions;
  const app = github.createApp("loop");
  actions.vars.REPO_AI_APP_ID = String(app.appId);
  actions.secrets.REPO_AI_APP_PRIVATE_KEY = app.privateKey;
  const issue = actions.ready();

  const jobs = await actions.rounds();

  expect(jobs.map(({ name }) => name).join(" ")).toBe("plan agent report plan agent agent report");
  expect(actions.dispatches()).toEqual([{ ref: "main", inputs: { round: "2" } }]);
  const [pull] = github.pulls();
  expect(pull).toMatchObject({
    author: "loop[bot]",
    files: [`src/issue-${issue}.js`],
    labels: ["ai-ok-code", "ai-ok-sec"],
  });
  for (const agent of jobs.filter(({ name }) => name === "agent")) {
    expect(agent.requests.filter(({ write }) => write)).toEqual([]);
    expect(agent.variables.at(-1)).toMatchObject({ GH_TOKEN: agent.token, GITHUB_APP_PRIVATE_KEY: "" });
  }

  github.reportJob(pull.headSha, { name: "test", conclusion: "success" });
  const [plan, ...others] = await actions.rounds();

  expect(others).toEqual([]);
  expect(github.pull(pull.number)).toMatchObject({ labels: ["merge-ready"], assignees: ["owner"] });
  expect(plan.stepOutputs).toMatchObject({ "merge-ready": `[${pull.number}]`, blocked: "[]" });
  expect(plan.summary).toMatch(/#1.* → .*#2.*Add a greeting.*Reviewed, green and mergeable/);
  expect(github.refs("refs/ai-loop/")).toEqual(["refs/ai-loop/ledger"]);
});

test("the job's own token is enough to get as far as CI, which GitHub then holds for approval", async ({
  actions,
}) => {
  const issue = actions.ready();

  const jobs = await actions.rounds();

  expect(jobs.at(-1).stepOutputs.blocked).toBe(`[${issue}]`);
  expect(jobs.at(-1).summary).toContain("wait for a writer's approval");
  expect(jobs.map(({ log }) => log).join("")).not.toContain("::warning::");
});

test("a workflow that the first release wrote still builds an issue", async ({ openActions }) => {
  const workflow = readFileSync(new URL("../formats/workflow-1.yml", import.meta.url), "utf8");
  const actions = await openActions({ ...projectWithAgent(), [`.github/workflows/${LOOP}`]: workflow });
  actions.ready();

  const { needs } = await actions.run();

  expect(needs.plan.outputs.engine).toBe("command");
  expect(actions.github.pulls()).toHaveLength(1);
});

test("bookkeeping claims nothing, and hands over a pull request that was built elsewhere", async ({
  actions,
}) => {
  const { github } = actions;
  actions.secrets.REPO_AI_TOKEN = github.tokens.owner;
  actions.ready();
  await actions.rounds();
  const [pull] = github.pulls();
  github.reportJob(pull.headSha, { name: "test", conclusion: "success" });
  const waiting = actions.ready("Another");
  delete actions.secrets.REPO_AI_TOKEN;

  const { jobs } = await actions.run(BOOKKEEPING);

  expect(github.pull(pull.number).labels).toEqual(["merge-ready"]);
  expect(github.issue(waiting).labels).toEqual(["ai-ready"]);
  expect(jobs[0].summary).toContain("Next to be picked up");
});

test("a claim outlasts the queue and the job without being renewed", async ({ actions }) => {
  const { github } = actions;
  actions.ready();
  const run = actions.start();
  await run.job("plan");

  github.clock.advance(55 * 60_000);
  await run.job("agent");
  github.clock.advance(110 * 60_000);
  await actions.run(BOOKKEEPING);
  await run.job("report");

  expect(run.needs.plan.outputs["job-minutes"]).toBe("110");
  expect(github.pulls()).toHaveLength(1);
});

test("an agent job that waited too long for a runner spends nothing and uses no attempt", async ({
  actions,
}) => {
  const issue = actions.ready();
  const run = actions.start();
  await run.job("plan");

  actions.github.clock.advance(100 * 60_000);
  await run.job("agent");
  await run.job("report");

  expect(actions.ledger().jobs[issue]).toMatchObject({
    attempts: 0,
    postponed: { detail: expect.stringContaining("queue-minutes") },
  });
});

test("overlapping rounds share maxAgents", async ({ openActions }) => {
  const actions = await openActions(projectWithAgent(undefined, { maxAgents: 2 }));
  for (const title of ["One", "Two", "Three"]) actions.ready(title);

  const [first] = await actions.start().job("plan");
  const [second] = await actions.start().job("plan");

  expect(JSON.parse(first.outputs.claims)).toHaveLength(2);
  expect(second.outputs.claims).toBe("");
});

test("the daily budget holds although the plan job has no model key", async ({ openActions }) => {
  const actions = await openActions({ ".repo-ai.json": '{"budgetDayUsd": 10}' });
  actions.secrets.ANTHROPIC_API_KEY = "made-up-model-key";
  for (const title of ["One", "Two"]) actions.ready(title);

  const [plan] = await actions.start().job("plan");

  expect(JSON.parse(plan.outputs.claims)).toHaveLength(1);
});

test("the last round that max-rounds allows starts no other", async ({ actions }) => {
  actions.ready();

  const { jobs } = await actions.run(LOOP, { round: "20" });

  expect(actions.dispatches()).toEqual([]);
  expect(jobs.at(-1).stepOutputs["next-round"]).toBe("false");
  expect(jobs.at(-1).log).toMatch(/::warning::.*max-rounds/);
});

test("a checkout of any other branch is refused before anything is written", async ({ actions }) => {
  const { github } = actions;
  github.writer.commit("steer", { ".repo-ai.json": JSON.stringify({ autoMerge: true }) });
  actions.event.repository = { default_branch: "steer" };
  actions.ready();

  const [plan] = await actions.start().job("plan");

  expect(plan.passed).toBe(false);
  expect(plan.log).toContain("::error::repo-ai: The checkout is not of the default branch.");
  expect(plan.requests.filter(({ write }) => write)).toEqual([]);
});

test("an input of the wrong type is named", async ({ actions }) => {
  actions.ready();
  const run = await actions.upToReport({ round: "$(echo 2)" });

  const [report] = await run.job("report");

  expect(report.passed).toBe(false);
  expect(report.log).toContain('The input `round` is "$(echo 2)". It must be a whole number');
});

test("an issue's and an agent's words forge no command, output or Markdown", async ({ openActions }) => {
  const actions = await openActions(
    projectWithAgent(() => {
      const summary = "Why?\n::add-mask::a\n ##[error]b\nclaims<<EOF\n| c |\n# d <img src=e> [f](g)";
      console.log(summary);
      return { outcome: "question", summary };
    }),
  );
  actions.ready("`$(exit 1)` | ![x](y) </code> ##[group]z");

  const jobs = await actions.rounds();

  for (const { log } of jobs) expect(log).not.toMatch(/^\s*::|##\[/m);
  expect(jobs[0].outputs.claims).not.toContain("exit");
  const { summary, stepOutputs, log } = jobs.at(-1);
  expect(log).toContain("add-mask");
  expect(Object.keys(stepOutputs)).toEqual(["merge-ready", "blocked", "next-round"]);
  expect(summary.match(/^\|.*/gm).map((row) => row.split("|").length)).toEqual([6, 6, 6]);
  expect(summary).not.toMatch(/<img|!\[|\]\([gy]\)|^# d/m);
});
