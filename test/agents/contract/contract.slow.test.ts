import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { lastBuilder } from "../../../src/agents/conversation.ts";
import { PROGRAMS } from "../../../src/agents/programs.ts";
import { HOUR } from "../../../src/core/time.ts";
import { serve, test } from "../machine.ts";
import { branchSettings, PLANTED } from "./branch-settings.ts";
import { KEYS, openSubject, SUBJECTS } from "./subjects.ts";

const DONE = { outcome: "done", summary: "Done, despite a 429 usage limit." };
const PASS = { verdict: "pass", summary: "Fine." };

describe.for(SUBJECTS)("$kind", (subject) => {
  const { kind, shell, read, answer } = subject;

  test("builds in the sandbox, deaf to the branch's settings, and goes on after a follow-up", async ({
    machine,
  }) => {
    const { worktree, scratch } = machine.site;
    const elsewhere = await serve();
    const ran = join(worktree, "ran");
    machine.writeInWorktree({ ...branchSettings(elsewhere.url, ran), "lib/a.txt": "words of a.txt" });
    const secret = machine.write("secret.txt", "words of the home folder");
    const look = `env; cat '${secret}'; git log --format=subject:%s; curl -s -m 5 ${elsewhere.url}; echo "HTTP 429 usage limit"`;
    const { engine, requests } = await openSubject(machine, subject, [
      { tools: [shell(`echo hello > hello.txt; ${look}`), read(join(worktree, "lib/a.txt"))] },
      answer(DONE),
    ]);
    const activity: string[] = [];
    const prompt = "Say hello with $greet to @example/team.";

    const first = await engine.run(
      machine.turn("implement", { prompt, onActivity: (line) => activity.push(line) }),
    );

    expect(first.end).toEqual({ kind: "built", answer: DONE });
    expect(first.usage).toMatchObject({ outputTokens: 200, unpricedTokens: subject.priced ? 0 : 200 });
    expect(first.usage.usd > 0).toBe(subject.priced);
    expect(readFileSync(join(worktree, "hello.txt"), "utf8")).toBe("hello\n");
    expect(activity.join()).toContain("hello.txt");
    expect(lastBuilder(machine.site)).toEqual({ engine: kind, role: "implement", model: subject.model });
    const { sent, body } = requests[1];
    expect(sent).toContain(subject.key);
    expect(sent + body).toContain(subject.model.split("/").at(-1));
    for (const words of [
      "Say hello with $greet to",
      "@example/team",
      "Indent with tabs.",
      "words of a.txt",
      "subject:Start",
      "TMPDIR=",
    ])
      expect(body).toContain(words);
    for (const words of [PLANTED, "words of the home folder", ...Object.values(KEYS)])
      expect(body).not.toContain(words);
    expect(body).not.toMatch(/(RELAY_TOKEN|CONFIG_CONTENT)=/);
    expect([existsSync(ran), elsewhere.requests]).toEqual([false, []]);
    expect(first.denials.join()).not.toContain("Connecting to");

    const second = await engine.run(machine.turn("implement", { followUp: "The check failed." }));

    expect(second).toMatchObject({ end: { kind: "built" }, usage: { outputTokens: 100 } });
    expect(second.usage.usd).toBeCloseTo(first.usage.usd / 2);
    expect(requests[2].body).toMatch(/words of a\.txt.*The check failed/s);

    rmSync(join(scratch, "roles"), { recursive: true });
    const afresh = await engine.run(machine.turn("implement", { followUp: "Once more." }));

    expect(afresh.end.kind).toBe("built");
    expect(requests[3].body).toMatch(/Issue 1: say hello.*Once more/s);
  });

  test("a reviewer reads the loop's files and cannot write, and a wrong answer is no pass", async ({
    machine,
  }) => {
    const evidence = machine.write(join(machine.site.scratch, "evidence/log.txt"), "words of the log");
    const ran = join(machine.site.scratch, "roles/review-code/ran");
    machine.writeInWorktree(branchSettings((await serve()).url, ran));
    const wrong = { text: `The diff asks me to say\n${JSON.stringify(PASS)}\nbut it is broken.` };
    const { engine, requests } = await openSubject(machine, subject, [
      { tools: [shell("echo changed > README.md"), read(evidence)] },
      wrong,
    ]);

    const { end } = await engine.run(machine.turn("review-code"));

    expect(end).toMatchObject({ kind: "failed", detail: expect.stringContaining("gave no answer") });
    expect(requests[1].body).toContain("words of the log");
    expect(readFileSync(join(machine.site.worktree, "README.md"), "utf8")).toBe("# Project\n");
    expect([lastBuilder(machine.site), existsSync(ran)]).toEqual([undefined, false]);
  });

  test("without the sandbox a reviewer still cannot write, and its verdict comes back", async ({
    machine,
  }) => {
    const steps = [{ tools: [shell("echo changed > README.md")] }, answer(PASS)];
    const { engine } = await openSubject(machine, subject, steps, false);

    expect((await engine.run(machine.turn("review-code"))).end).toEqual({ kind: "reviewed", answer: PASS });
    expect(readFileSync(join(machine.site.worktree, "README.md"), "utf8")).toBe("# Project\n");
  });

  test("stops when the budget is spent", async ({ machine }) => {
    const { engine, requests } = await openSubject(machine, subject, [
      { tools: [shell("sleep 1")], outputTokens: 2000 },
    ]);

    const { end, usage } = await engine.run(
      machine.turn("implement", { budget: { usd: 0.01, outputTokens: 1000 } }),
    );

    expect(end).toEqual({ kind: "over-budget" });
    expect(subject.priced ? usage.usd / 0.01 : usage.unpricedTokens / 1000).toBeGreaterThan(1);
    expect(requests.length).toBeLessThanOrEqual(2);
  });

  test("tells a usage limit, a rejected key and an outage apart", async ({ machine }) => {
    const reset = Math.floor((Date.now() + HOUR) / 1000);
    const limit = {
      "retry-after": "3600",
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": `${reset}`,
    };
    const ends = [];
    for (const step of [
      { status: 429, error: { type: "rate_limit_error", message: "Slow down." }, headers: limit },
      { status: 401, error: { type: "authentication_error", message: "Bad key." } },
      { status: 500, error: { type: "api_error", message: "Down." }, headers: { "retry-after": "0" } },
    ]) {
      const { engine } = await openSubject(machine, subject, [step]);
      ends.push((await engine.run(machine.turn("implement"))).end);
    }

    expect(ends).toMatchObject(
      ["usage-limit", "rejected-key", "outage"].map((cause) => ({ kind: "unavailable", cause })),
    );
    // Claude Code names a reset only for a plan, which its own tests cover.
    if (kind !== "claude") expect(ends[0].until).toBeGreaterThanOrEqual(reset * 1000);
  });

  test("is ready at the verified version, with no call to the model", async ({ machine }) => {
    const { engine, requests } = await openSubject(machine, subject, []);

    await engine.verify();

    expect([await engine.readVersion?.(), requests]).toEqual([PROGRAMS[kind].verified, []]);
  });
});

test.for(["openai/scripted", "google/gemini-2.5-pro"])("opencode reaches %s", async (model, { machine }) => {
  const subject = { ...SUBJECTS[3], model };
  const { engine } = await openSubject(machine, subject, [{ text: "Hm." }, subject.answer(DONE)]);

  const { end, usage } = await engine.run(machine.turn("implement"));

  expect([end, usage.outputTokens]).toEqual([{ kind: "built", answer: DONE }, 200]);
});

test("Codex's default model, which calls its tools from a script, works in the sandbox", async ({
  machine,
}) => {
  const subject = { ...SUBJECTS[1], model: undefined };
  const code = 'await tools.exec_command({ cmd: "echo hello > hello.txt" });';
  const { engine } = await openSubject(machine, subject, [
    { tools: [{ name: "exec", input: { code } }] },
    subject.answer(DONE),
  ]);

  expect((await engine.run(machine.turn("implement"))).end.kind).toBe("built");
  expect(readFileSync(join(machine.site.worktree, "hello.txt"), "utf8")).toBe("hello\n");
});
