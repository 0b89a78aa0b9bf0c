import { expect } from "vitest";
import { test } from "../action/actions.ts";

test("on runners that share nothing, attempts are reviewed, and one is published", {
  timeout: 600_000,
}, async ({ actions }) => {
  const { github } = actions;
  actions.secrets.REPO_AI_TOKEN = github.tokens.owner;
  const issue = github.owner.openIssue({
    title: "Greet",
    body: "Please.",
    labels: ["ai-ready", "ai-attempts:2"],
  });

  await actions.rounds();

  expect(github.pulls()).toMatchObject([
    { files: [`src/issue-${issue}.js`], labels: ["ai-ok-code", "ai-ok-sec"] },
  ]);
  expect(github.refs("refs/ai-loop/attempts/")).toHaveLength(2);
});
