import { expect } from "vitest";
import { test } from "../world/world.ts";
import { SUBJECTS, scriptOf, subjectEnvironment } from "./contract/subjects.ts";
import { serve } from "./machine.ts";

test("Codex takes over from Claude Code at its limit, and the day's budget holds it", async ({ world }) => {
  const { shell, answer } = SUBJECTS[1];
  const { requests, handle } = scriptOf([
    { status: 429, error: { type: "rate_limit_error", message: "Slow down." } },
    { tools: [shell("echo hello > hello.txt")] },
    { ...answer({ outcome: "done", summary: "Said hello." }), outputTokens: 40_000 },
  ]);
  const env = await subjectEnvironment("codex", world.home, (await serve(handle)).url);
  world.configure({
    engine: { kind: "claude" },
    fallbackEngines: [{ kind: "codex", model: "scripted" }],
    budgetDayUsd: 1,
  });
  const issue = world.ready();

  const { exitCode } = await world.cli(["run", "--until-idle"], { env });

  expect(exitCode).toBe(0);
  expect(world.github.pulls()).toMatchObject([{ files: ["hello.txt"] }]);
  expect(requests).toHaveLength(3);
  expect(await world.status(issue)).toMatchObject({ reason: "day-budget" });
  expect(world.comments(world.github.pulls()[0].number).join()).toContain(
    "about $1.21 (an estimate: from tokens)",
  );
});
