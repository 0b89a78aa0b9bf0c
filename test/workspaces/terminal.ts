import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished, type TestContext } from "vitest";
import { eventually } from "../cli/output.ts";
import type { World } from "../faults/world-type.ts";
import { needsProgram } from "../support/programs.ts";
import { BIN } from "../world/machine.ts";

let opened = 0;

/** Runs the built CLI in a tmux server of its own. When the command ends, the screen says `exit <code>`. */
export async function inTerminal(world: World, context: Pick<TestContext, "skip">, args: string[]) {
  const program = needsProgram(context, "tmux", "Install tmux.");
  const env = { ...world.env, LANG: "C.UTF-8", SHELL: "/bin/sh" };
  const socket = join(world.home, `tmux-${++opened}`);
  const tmux = (...words: string[]) =>
    execa(program, ["-u", "-f", "/dev/null", "-S", socket, ...words], {
      cwd: world.root,
      env,
      extendEnv: false,
      reject: false,
    });
  const screen = async () => (await tmux("capture-pane", "-p", "-J", "-S", "-")).stdout;
  const script = '"$0" "$@"; echo "exit $?"; cat';
  await tmux(
    "new-session",
    "-d",
    "-x",
    "160",
    "-y",
    "50",
    "sh",
    "-c",
    script,
    process.execPath,
    BIN,
    ...args,
  );
  // By its id, since the world's folder, with the socket in it, is gone before the test's own hooks run.
  const server = Number((await tmux("display-message", "-p", "#{pid}")).stdout);
  let running = server > 0;
  const kill = () => {
    if (running) process.kill(server);
    running = false;
  };
  onTestFinished(kill);
  return {
    screen,
    kill,
    shows: (text: string | RegExp) => eventually(screen).toMatch(text),
    /** Enter follows once the words show, or an editor would take it for part of a paste. */
    async type(line: string) {
      await tmux("send-keys", "-l", line);
      await eventually(screen).toContain(line);
      await tmux("send-keys", "Enter");
    },
    press: (key: string) => tmux("send-keys", key),
  };
}
