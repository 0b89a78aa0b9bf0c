import { expect } from "vitest";
import { test } from "../action/actions.ts";
import { projectWithAgent } from "../support/agent-project.ts";

test("images travel from an Action's agent job to the pull request", { timeout: 300_000 }, async ({
  openActions,
}) => {
  const capture = String.raw`{ printf '\211PNG\r\n\032\n'; ls src || true; } > "$SHOT_DIR/main.png"`;
  const previews = [{ name: "app", paths: ["src"], capture }];
  const { github, ready, run } = await openActions(projectWithAgent(undefined, { previews }));
  const issue = ready();

  await run();

  const [, gallery] = /blob\/(\w+)\/1-after\.png/.exec(JSON.stringify(github.pulls()[0].comments));
  const [ref] = github.refs("refs/ai-loop/evidence/");
  expect(github.sha(ref)).toBe(gallery);
  expect(github.file("1-after.png", ref)).toContain(`issue-${issue}.js`);
});
