import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { tick } from "../../src/core/tick.ts";
import { apply } from "../../src/loop/apply.ts";
import { stopWriting } from "../../src/loop/execute-writes.ts";
import { guardAgain } from "../../src/loop/guard.ts";
import { observe } from "../../src/loop/observe.ts";
import { openLoop } from "../../src/loop/open-loop.ts";
import { openWorker } from "../../src/loop/open-worker.ts";
import { run } from "../../src/loop/run/run.ts";

export const BIN = fileURLToPath(new URL("../../dist/repo-ai.js", import.meta.url));

/** A clone of the repository in a home folder of its own, with an environment built from nothing. */
export async function startMachine(home, github, baseConfig) {
  const root = join(home, "project");
  mkdirSync(join(home, "tmp"), { recursive: true });
  writeFileSync(join(home, ".gitconfig"), "[user]\n\tname = owner\n\temail = owner@example.com\n");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: join(home, "tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    GH_TOKEN: github.tokens.owner,
    GITHUB_API_URL: github.apiUrl,
  };
  const exec = execa({ env, extendEnv: false });
  await exec`git clone --quiet ${github.cloneUrl} ${root}`;

  let config = baseConfig;
  const stops = [];
  const open = () => openLoop({ cwd: root, env });

  async function start({ untilIdle = false, sandbox = false, onEvent = (_) => {} } = {}) {
    const loop = await open();
    const abort = new AbortController();
    const events = [];
    const finished = run(loop, await openWorker(loop, { sandbox }), {
      untilIdle,
      signal: abort.signal,
      guard: () => guardAgain(loop),
      onEvent: (event) => events.push(event) && onEvent(event),
    });
    const stop = () => {
      abort.abort();
      return finished;
    };
    stops.push(stop);
    return { events, finished, stop };
  }

  const machine = {
    home,
    root,
    /** Changes to it apply to everything started afterwards. */
    env,
    worktreesDir: `${root}-worktrees`,
    worktrees: () =>
      existsSync(machine.worktreesDir)
        ? readdirSync(machine.worktreesDir).filter((name) => !name.startsWith("."))
        : [],
    git: async (...args) => (await exec("git", args, { cwd: root })).stdout,
    configure(more) {
      config = { ...config, ...more };
      writeFileSync(join(root, ".repo-ai.json"), JSON.stringify(config));
    },
    tick: async () => (await observe(await open(), tick)).answer,
    /** Where the issue or pull request stands. */
    status: async (number) =>
      (await machine.tick()).items.find((item) => item.number === number || item.pull === number),
    /** One tick and apply. What it claims is left for others to run. */
    async apply({ claim = 0 } = {}) {
      const loop = await open();
      return apply(loop, await observe(loop, tick), { claim, forOthers: true }).finally(() =>
        stopWriting(loop),
      );
    },
    /** Runs the loop in the background until `stop`. */
    start,
    /** Runs the loop until it is idle. While it only waits for GitHub to settle, GitHub's clock runs fast. */
    async settle({ sandbox = false } = {}) {
      const { finished } = await start({
        sandbox,
        untilIdle: true,
        onEvent({ kind, plan }) {
          const waits = kind === "board" && plan.agents === 0 && plan.unsettled && plan.writes.length === 0;
          if (waits) github.clock.advance(10_000);
        },
      });
      return (await finished).standing;
    },
    /** The built CLI. It never rejects. */
    cli(args, options = {}) {
      const child = execa(process.execPath, [BIN, ...args], {
        cwd: root,
        extendEnv: false,
        reject: false,
        input: "",
        ...options,
        env: { ...env, ...options.env },
      });
      stops.push(() => child.kill("SIGKILL") && child);
      return child;
    },
    close: () => Promise.allSettled(stops.map((stop) => stop())),
  };
  machine.configure({});
  return machine;
}
