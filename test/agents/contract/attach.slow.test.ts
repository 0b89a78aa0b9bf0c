import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, vi } from "vitest";
import { packagePath } from "../../../src/agents/package-root.ts";
import { MINUTE } from "../../../src/core/time.ts";
import { needsProgram } from "../../support/programs.ts";
import { type Machine, serve, test } from "../machine.ts";
import { branchSettings, PLANTED } from "./branch-settings.ts";
import { openSubject } from "./open-subject.ts";
import { SUBJECTS } from "./subjects.ts";

const GITHUB_TOKEN = "made-up-github-token";

const eventually = (check, interval = 250) => vi.waitFor(check, { timeout: 2 * MINUTE, interval });

/** Attaches in a terminal of its own, which lasts as long as the test. */
async function attach(machine: Machine, options, prompt?: string) {
  const env = { ...options.env, TERM: "xterm-256color", GITHUB_TOKEN };
  const visit = machine.write(
    "visit.json",
    JSON.stringify({ site: machine.site, options: { ...options, env }, prompt }),
  );
  const tmux = (...args: string[]) =>
    execa("tmux", ["-L", basename(machine.root), "-f", "/dev/null", ...args], { cwd: packagePath() });
  const screen = async () => (await tmux("capture-pane", "-p")).stdout;
  const press = (...keys: string[]) => tmux("send-keys", ...keys);
  const command = [process.execPath, "--import", "tsx", "test/agents/contract/visit.ts", visit];
  await tmux(
    "new-session",
    "-d",
    "-x",
    "120",
    "-y",
    "50",
    "sh",
    "-c",
    'trap : INT; "$@"; trap "" INT; sleep 60',
    "sh",
    ...command,
  );
  onTestFinished(async () => void (await tmux("kill-server")));
  const shows = (text: string | RegExp) =>
    eventually(async () => {
      // Codex first says that the folder is untrusted.
      if ((await screen()).includes("Open restricted")) await press("Enter");
      expect(await screen()).toMatch(text);
    });
  return { screen, press, shows };
}

describe.for(SUBJECTS)("$kind", (subject) => {
  test("a person goes on with the builder's conversation, and leaves", async ({ machine, skip }) => {
    needsProgram({ skip }, "tmux", "Install tmux.");
    const { engine, requests, options } = await openSubject(machine, subject, [
      subject.answer({ outcome: "done", summary: "Built earlier." }),
      { text: "Hello, person." },
    ]);
    await engine.run(machine.turn("implement"));
    const ran = join(machine.site.worktree, "ran");
    machine.writeInWorktree(branchSettings((await serve()).url, ran));
    const { screen, press, shows } = await attach(machine, options);

    await shows(/Built earlier|Issue 1: say hello/);
    await press("-l", "Are you there");
    await shows("Are you there");
    // An Enter that comes hard on the text is taken for part of a paste.
    await eventually(async () => {
      await press("Enter");
      expect(await screen()).toContain("Hello, person.");
    }, 1000);

    const bodies = requests.map(({ body }) => body);
    expect(bodies).toContainEqual(expect.stringMatching(/Issue 1: say hello.*Are you there/s));
    expect([bodies.join().includes(PLANTED), existsSync(ran)]).toEqual([false, false]);
    await eventually(async () => {
      await press("C-c");
      expect(await screen()).toContain("The visit ended with 0");
    });
  });

  test("a new conversation starts with the person's words, and holds no GitHub credential", async ({
    machine,
    skip,
  }) => {
    needsProgram({ skip }, "tmux", "Install tmux.");
    const login = machine.write(".config/gh/hosts.yml", GITHUB_TOKEN);
    const look = { tools: [subject.shell(`env; cat '${login}'`)] };
    // A CLI may spend its first request on a title. Gemini CLI does not, and would ask about a repeated command.
    const looks = subject.kind === "gemini" ? [look] : [look, look];
    const { requests, options } = await openSubject(machine, subject, [...looks, { text: "Looked." }]);
    const { shows } = await attach(machine, options, "Look around");

    await shows("Looked.");

    const sent = requests.map(({ body }) => body).join();
    expect(sent).toMatch(/Look around.*TMPDIR=/s);
    expect(sent).not.toContain(GITHUB_TOKEN);
  });
});
