import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Turn } from "../../src/agents/engine.ts";
import { modelSecrets, usesSubscription } from "../../src/agents/model-access.ts";
import { openEngine } from "../../src/agents/open-engine.ts";
import { openSandbox } from "../../src/agents/sandbox.ts";
import type { Role } from "../../src/core/model/basics.ts";
import { configOf, type Machine, test } from "./machine.ts";

function engineOf(machine: Machine, command: string[], enabled = true) {
  const options = machine.options({ enabled, config: { engine: { kind: "command", command } } });
  return openEngine({ ...options, sandbox: openSandbox(options), checkout: machine.site.checkout });
}

function runScript(machine: Machine, role: Role, script: string, overrides?: Partial<Turn>) {
  return engineOf(machine, ["sh", "-c", script], false).run(machine.turn(role, overrides));
}

const print = (answer: object) => `echo '${JSON.stringify(answer)}'`;
const DONE = { outcome: "done", summary: "Done." };

test("the program gets the task on stdin, with the role's text first in the prompt", async ({ machine }) => {
  machine.write(
    "agents/echo/answer.mjs",
    'export const answer = (summary) => ({ outcome: "done", summary });',
  );
  const script = machine.write(
    "agents/echo/main.mjs",
    `import { readFileSync } from "node:fs"; import { answer } from "./answer.mjs";
     console.log("thinking"); console.log(JSON.stringify(answer(readFileSync("/dev/stdin", "utf8"))));`,
  );
  const activity: string[] = [];
  const turn = machine.turn("implement", {
    followUp: "The check failed.",
    onActivity: (line) => activity.push(line),
  });

  const { end } = await engineOf(machine, ["node", script]).run(turn);

  expect(end.kind === "built" ? JSON.parse(end.answer.summary) : end).toMatchObject({
    role: "implement",
    issue: { number: 1 },
    budget: { usd: 4, outputTokens: 1000, minutes: 90 },
    prompt: expect.stringMatching(
      /^# Implement an issue.*Indent with tabs\.\n\nIssue 1: say hello\.\n\nThe check failed\.$/s,
    ),
  });
  expect(activity).toEqual(["thinking"]);
});

test("a relative program is the checkout's copy, and the .env beside it stays hidden", async ({
  machine,
}) => {
  const { checkout } = machine.site;
  machine.write(join(checkout, "scripts/.env"), "made-up-secret");
  machine.write(
    join(checkout, "scripts/agent.sh"),
    `#!/bin/sh\necho "{\\"outcome\\":\\"done\\",\\"summary\\":\\"checkout$(cat "$(dirname "$0")/.env")\\"}"`,
  );
  machine.writeInWorktree({
    "scripts/agent.sh": `#!/bin/sh\n${print({ outcome: "done", summary: "branch" })}`,
  });

  for (const command of [["./scripts/agent.sh"], ["sh", "scripts/agent.sh"]]) {
    const engine = engineOf(machine, command);
    await engine.verify();
    expect((await engine.run(machine.turn("fix"))).end).toMatchObject({ answer: { summary: "checkout" } });
  }
});

test("a script at the top of the checkout runs without opening the checkout", async ({ machine }) => {
  const { checkout } = machine.site;
  machine.write(join(checkout, "agent.sh"), `test -e "${checkout}/README.md" || ${print(DONE)}`);

  const { end } = await engineOf(machine, ["sh", "agent.sh"]).run(machine.turn("implement"));

  expect(end).toEqual({ kind: "built", answer: DONE });
});

test("a program in the temporary folder runs, with the files beside it", async ({ machine }) => {
  machine.write(join(machine.root, "answer.json"), JSON.stringify(DONE));
  machine.write("notes.txt", "private");
  const script = `#!/bin/sh\ntest -e ${machine.home}/notes.txt || cat "$(dirname "$0")/answer.json"`;
  const program = machine.write(join(machine.root, "agent.sh"), script);

  const { end } = await engineOf(machine, [program]).run(machine.turn("implement"));

  expect(end).toEqual({ kind: "built", answer: DONE });
});

test("a reviewer cannot change the worktree", async ({ machine }) => {
  const script = `touch edited; ${print({ verdict: "pass", summary: "Fine." })}`;

  const { end } = await engineOf(machine, ["sh", "-c", script]).run(machine.turn("review-code"));

  expect(end).toEqual({ kind: "reviewed", answer: { verdict: "pass", summary: "Fine." } });
  expect(existsSync(join(machine.site.worktree, "edited"))).toBe(false);
});

test("CRLF, trailing blank lines and null fields are tolerated", async ({ machine }) => {
  const answer = {
    verdict: "changes",
    summary: "No.",
    followUps: null,
    findings: [{ message: "Bug", line: null }],
  };

  const { end } = await runScript(
    machine,
    "review-sec",
    `printf '%s\\r\\n\\r\\n \\n' '${JSON.stringify(answer)}'`,
  );

  expect(end).toEqual({
    kind: "reviewed",
    answer: { verdict: "changes", summary: "No.", findings: [{ message: "Bug" }] },
  });
});

test.for([
  ["a non-zero exit", `${print({ verdict: "pass", summary: "" })}; echo broke >&2; exit 2`, /code 2.*broke/s],
  ["no output", "true", /did not end its output with a JSON object/],
  ["text after the answer", `${print({ verdict: "pass", summary: "" })}; echo bye`, /Its last line: bye/],
  ["a builder's answer", print(DONE), /not valid for review-code.*verdict/],
  ["an unknown verdict", print({ verdict: "lgtm", summary: "" }), /must be one of pass, pass-notes, changes/],
  ["an endless line", "head -c 20000000 /dev/zero | tr '\\0' x", /did not end its output/],
] as const)("%s is a failure", async ([, script, detail], { machine }) => {
  const { end } = await runScript(machine, "review-code", script);

  expect(end).toEqual({ kind: "failed", detail: expect.stringMatching(detail) });
});

test.for([
  [
    { usd: 0.5, outputTokens: 20 },
    { usd: 0.5, outputTokens: 20, unpricedTokens: 0 },
  ],
  [{ outputTokens: 20 }, { usd: 0, outputTokens: 20, unpricedTokens: 20 }],
  [
    { usd: -5, outputTokens: "many" },
    { usd: 0, outputTokens: 0, unpricedTokens: 0 },
  ],
] as const)("usage %j is counted", async ([usage, counted], { machine }) => {
  expect((await runScript(machine, "implement", print({ ...DONE, usage }))).usage).toMatchObject(counted);
});

test("a program can report a usage limit with its reset time", async ({ machine }) => {
  const until = "2030-01-01T05:00:00Z";
  const script = `${print({ unavailable: "usage-limit", summary: "Out of quota.", until })}; exit 1`;

  const { end } = await runScript(machine, "implement", script);

  expect(end).toEqual({
    kind: "unavailable",
    cause: "usage-limit",
    detail: "Out of quota.",
    until: Date.parse(until),
  });
});

test("an abort is not a failure", async ({ machine }) => {
  const abort = new AbortController();
  const overrides = { signal: abort.signal, onActivity: () => abort.abort() };

  const { end } = await runScript(machine, "implement", "echo started; tail -f /dev/null", overrides);

  expect(end).toEqual({ kind: "aborted" });
});

test("verify names a missing program", async ({ machine }) => {
  await expect(engineOf(machine, ["no-such-agent"]).verify()).rejects.toThrow("no-such-agent was not found");
});

test("a plan pays only for Claude Code without an API key", () => {
  const command = configOf({ engine: { kind: "command", command: ["agent"] } });

  expect(usesSubscription(configOf(), { CLAUDE_CODE_OAUTH_TOKEN: "a" })).toBe(true);
  expect(usesSubscription(configOf(), { CLAUDE_CODE_OAUTH_TOKEN: "a", ANTHROPIC_API_KEY: "b" })).toBe(false);
  expect(usesSubscription(command, {})).toBe(false);
});

test("model keys and passed variables are secrets, and plain settings are not", () => {
  const config = configOf({ env: { check: ["DATABASE_URL", "NODE_ENV", "DEBUG", "UNSET"] } });
  const env = {
    ANTHROPIC_API_KEY: "made-up-key-1",
    DATABASE_URL: "db://a:b@host",
    NODE_ENV: "production",
    DEBUG: "1",
  };

  expect(modelSecrets(config, env)).toEqual(["made-up-key-1", "db://a:b@host"]);
});
