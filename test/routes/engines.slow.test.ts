import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect } from "vitest";
import { readCatalogue } from "../../src/loop/routes/read-catalogue.ts";
import { test as onMachine } from "../agents/machine.ts";
import { openClaude } from "../agents/open-claude.ts";
import { detach, test } from "../claude-code/fixtures.ts";
import { installClaude } from "../support/claude.ts";
import { inOrder, write } from "../support/scripted-model.ts";
import { writeFiles } from "../world/agents.ts";
import { documentedFiles, report } from "./stage.ts";

const ANSWER = report("Callers break.", { data: { breaking: true } });

beforeAll(async () => void (await installClaude()), 300_000);

onMachine(
  "Claude Code runs a repository's reporter from the task alone, and cannot write",
  async ({ machine }) => {
    writeFiles(machine.site.checkout, documentedFiles());
    const contract = (await readCatalogue(machine.site.checkout)).roles["report-impact"];
    const stray = join(machine.site.worktree, "stray.txt");
    const { engine, model } = await openClaude(
      machine,
      inOrder({ tools: [write(stray, "x")] }, { answer: ANSWER }),
    );
    const turn = machine.turn("report-impact");

    const { end } = await engine.run({ ...turn, task: { ...turn.task, contract } });

    expect(end).toEqual({ kind: "reported", answer: ANSWER });
    expect(JSON.stringify(model.requests[0])).toContain("Find every public interface");
    expect(existsSync(stray)).toBe(false);
  },
);

test("in a session, a repository's role is briefed, and data that misses its schema can be corrected", async ({
  world,
}) => {
  writeFiles(world.root, documentedFiles());
  const issue = world.ready("Rename sum", { labels: ["api"] });
  await detach(world, "--in-session");
  const [, id] = /^Turn waiting: (.*)$/.exec((await world.cli(["loop", "notices", "--wait"])).stdout);
  const { brief, answerFile } = JSON.parse((await world.cli(["loop", "brief", id, "--json"])).stdout);
  const answer = (value) => {
    writeFileSync(answerFile, JSON.stringify(value));
    return world.cli(["loop", "report", "--turn", id]);
  };

  expect(brief).toContain("Find every public interface");
  expect(await answer(report("No data."))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("`data` is not valid"),
  });
  expect(await answer(ANSWER)).toMatchObject({ exitCode: 0 });
  await world.until(() => world.comments(issue)[0]?.includes("Is this impact acceptable?"));
});
