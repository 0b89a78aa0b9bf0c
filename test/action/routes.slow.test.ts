import { expect, vi } from "vitest";
import { projectWithAgent } from "../support/agent-project.ts";
import { test } from "./actions.ts";

// A round is many processes, on a machine that may be busy.
vi.setConfig({ testTimeout: 300_000 });

const namesOf = (jobs) => jobs.map(({ name }) => name).join(" ");

test("bugfix takes a round for each step, and its proofs cross from runner to runner", async ({
  openActions,
}) => {
  const actions = await openActions(
    projectWithAgent(({ task, write }) => {
      if (task.role === "implement") return write("sum.txt", "fixed\n");
      write("test/sum.sh", "grep -q fixed sum.txt\n");
      return { testCommand: "sh test/sum.sh" };
    }),
  );
  const { github } = actions;
  actions.secrets.REPO_AI_TOKEN = github.tokens.owner;
  github.owner.label(actions.ready("Sum is wrong"), "bug");

  const jobs = await actions.rounds();

  expect(namesOf(jobs)).toBe("plan agent report plan agent report plan agent agent report");
  expect(github.pulls()).toMatchObject([
    { body: expect.stringMatching(/saw this fail.*saw this pass/s), labels: ["ai-ok-code", "ai-ok-sec"] },
  ]);
});

test("research runs its viewpoints side by side, posts the synthesis and pushes nothing", async ({
  openActions,
}) => {
  const actions = await openActions(
    projectWithAgent(({ task }) => ({
      summary: task.step.part ?? `Heard: ${task.handoffs.map(({ summary }) => summary)}`,
    })),
  );
  const { github } = actions;
  const issue = actions.ready("Which queue?");
  github.owner.label(issue, "research");

  const jobs = await actions.rounds();

  expect(namesOf(jobs)).toBe("plan agent agent agent report plan agent report");
  expect(github.issue(issue).comments.at(-1).body).toContain("Heard: code,options,sceptic");
  expect(actions.ledger().jobs[issue].end.how).toBe("completed");
  expect([...github.refs("refs/heads/"), ...github.refs("refs/ai-loop/")]).toEqual([
    "refs/heads/main",
    "refs/ai-loop/ledger",
  ]);
});
