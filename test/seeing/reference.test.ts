import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { test as base, expect } from "vitest";
import { renderReference } from "../../src/cli/reference/markdown.ts";
import { REASONS } from "../../src/core/reasons.ts";
import { remedyFor } from "../../src/core/seeing/remedies.ts";
import { errorOf, resultOf } from "../cli/output.ts";
import { needsProgram } from "../support/programs.ts";
import { BIN } from "../world/machine.ts";

/** Runs programs outside any checkout, with `repo-ai` on the PATH and one file to complete. */
const test = base.extend({
  run: async ({ task: _ }, use) => {
    const home = mkdtempSync(join(tmpdir(), "repo-ai-shell-"));
    mkdirSync(join(home, "bin"));
    symlinkSync(BIN, join(home, "bin/repo-ai"));
    writeFileSync(join(home, "plan.json"), "");
    // An exiting bash would write its history into the folder while that is being removed.
    const env = {
      HOME: home,
      HISTFILE: "/dev/null",
      TERM: "dumb",
      PATH: join(home, "bin") + delimiter + process.env.PATH,
    };
    await use(execa({ cwd: home, env, extendEnv: false, reject: false, timeout: 30_000 }));
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  },
});

test("help begins with the five commands that a newcomer needs", async ({ run }) => {
  const { stdout } = await run`repo-ai --help`;

  const [, first] = /Start here:\n(.*?)\n\n/s.exec(stdout);
  expect(first.match(/(?<=^ {2})\w+/gm)).toEqual(["setup", "new", "run", "status", "attention"]);
});

test("schema describes every command, and the reference is generated from it", async ({ run }) => {
  const program = resultOf(await run`repo-ai schema`);

  expect(resultOf(await run`repo-ai schema await --json`)).toMatchObject({
    usage: "repo-ai await <n...>",
    arguments: [{ name: "n", required: true, variadic: true }],
    options: [
      { long: "--until", value: "required", choices: expect.arrayContaining(["merged"]) },
      { long: "--timeout" },
    ],
  });
  expect(resultOf(await run`repo-ai schema loop tick`).path).toEqual(["loop", "tick"]);
  expect(errorOf(await run`repo-ai schema loop tock --json`)).toMatchObject({
    exitCode: 2,
    hint: expect.stringContaining("tick"),
  });
  expect(
    readFileSync(new URL("../../docs/cli.md", import.meta.url), "utf8"),
    "Run `npm run reference`.",
  ).toBe(renderReference(program));
});

test("every command that attention suggests exists, with its flags", async ({ run }) => {
  const { commands } = resultOf(await run`repo-ai schema`);
  const known = commands
    .flatMap((command) => [command, ...command.commands])
    .flatMap(({ path, options }) => [path[0], ...options.map(({ long }) => `${path[0]} ${long}`)]);

  const suggested = Object.keys(REASONS)
    .map((reason) => remedyFor({ number: 1, pull: 2, title: "", reason }))
    .filter(([program]) => program === "repo-ai")
    .flatMap(([, verb, ...words]) => [
      verb,
      ...words.filter((word) => word.startsWith("--")).map((flag) => `${verb} ${flag}`),
    ]);

  expect(suggested.filter((words) => !known.includes(words))).toEqual([]);
});

/** What is typed before Tab, and what the line then reads. */
const LINES = [
  ["repo-ai atte", "repo-ai attention"],
  ["repo-ai --json loop tic", "repo-ai --json loop tick"],
  ["repo-ai await 12 --unt", "repo-ai await 12 --until"],
  ["repo-ai await 12 --until mer", "repo-ai await 12 --until merged"],
  ["repo-ai await 12 --until=mer", "repo-ai await 12 --until=merged"],
  ["repo-ai completion fi", "repo-ai completion fish"],
  ["repo-ai loop apply --plan pla", "repo-ai loop apply --plan plan.json"],
];

const SHELLS = [
  ["bash", "bash --norc", "source <(repo-ai completion bash)"],
  ["zsh", "zsh -f", "autoload -U compinit; compinit -u; source <(repo-ai completion zsh)"],
];

/** Types its arguments into a shell on a terminal, each at a prompt: before that, Tab is only a character. */
const TYPIST = `zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; PS1='@@''@ '"
zpty -r shell reply '*@@@ *'
for line in $@[3,-1]; do
  zpty -w shell "$line"$'\\t\\001'"echo '>''>' "$'\\005'" '<''<'"
  zpty -r shell reply '*<<*@@@ *'
  print -r -- $reply
done
zpty -d shell`;

test.for(SHELLS)(
  "Tab completes commands, flags, values and files in %s",
  { retry: 2 },
  async ([shell, start, load], { run, skip }) => {
    for (const program of [shell, "zsh"]) needsProgram({ skip }, program, `Install ${program}.`);

    const { stdout } = await run("zsh", [
      "-fc",
      TYPIST,
      "typist",
      start,
      load,
      ...LINES.map(([typed]) => typed),
    ]);

    expect(stdout.match(/(?<=>> ).*(?= <<)/g)).toEqual(LINES.map(([, completed]) => completed));
  },
);

test("Tab completes commands, flags, values and files in fish", async ({ run, skip }) => {
  needsProgram({ skip }, "fish", "Install fish.");
  const script = "repo-ai completion fish | source; for line in $argv; complete -C $line; end";

  const { stdout } = await run("fish", ["--no-config", "-c", script, ...LINES.map(([typed]) => typed)]);

  expect(stdout.match(/^\S+/gm)).toEqual(LINES.map(([, completed]) => completed.split(" ").at(-1)));
});
