import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect } from "vitest";
import { shellWord } from "../../src/core/shell-word.ts";
import { keptVariables } from "../../src/setup/service/launcher.ts";
import { Services } from "../../src/setup/service/services.ts";
import { errorOf, eventually, resultOf } from "../cli/output.ts";
import { needsProgram } from "../support/programs.ts";
import { test as base } from "../world/world.ts";

const MANAGER = fileURLToPath(new URL("service-manager.mjs", import.meta.url));
const AWKWARD = `a b %h $HOME \${HOME} "q" 'r' \\n <&> é`;

/** A user whose home has an awkward name, with stand-ins for both service managers first on PATH. */
const test = base.extend({
  user: async ({ world }, use) => {
    const [home, bin] = [join(world.home, AWKWARD), join(world.home, "bin")];
    for (const folder of [home, bin]) mkdirSync(folder);
    for (const name of ["systemctl", "launchctl"]) {
      const command = [process.execPath, MANAGER, name].map(shellWord).join(" ");
      writeFileSync(join(bin, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    }
    const env = {
      ...world.env,
      HOME: home,
      PATH: bin + delimiter + world.env.PATH,
      GIT_CONFIG_GLOBAL: join(world.home, ".gitconfig"),
    };
    await use({
      home,
      env,
      read: (path) => readFileSync(join(home, path), "utf8"),
      service: (args, options = {}) => world.cli(["service", "--json", ...args], { env, ...options }),
    });
    for (const file of readdirSync(home).filter((name) => name.endsWith(".pid")))
      await execa("sh", ["-c", `kill -9 ${readFileSync(join(home, file), "utf8")}`], { reject: false });
  },
});
const onLinux = test.runIf(process.platform === "linux");

onLinux(
  "a stopped service has saved its agent's work, and goes on when started",
  async ({ world, user }) => {
    const hung = world.agents.hang("implement", ({ write }) => write({ "half.txt": "begun\n" }));
    const issue = world.ready();
    const { name, unit, launcher } = resultOf(await user.service(["install", "run", "--", "--no-sandbox"]));
    await hung.started;

    expect(readFileSync(unit, "utf8")).not.toContain(world.env.GH_TOKEN);
    expect(statSync(launcher).mode & 0o077).toBe(0);
    expect(resultOf(await user.service(["stop", "run"]))).toEqual({ name });
    expect(resultOf(await user.service(["status"]), 1).services).toMatchObject([{ name, state: "stopped" }]);
    expect(world.ledger().jobs[issue]).toMatchObject({ claims: [], attempts: 0 });

    expect(resultOf(await user.service(["start"])).state).toBe("running");
    await world.until(() => world.pullsOf(issue).length > 0);
    expect(world.github.file("half.txt", world.pullsOf(issue)[0].headSha)).toContain("begun");

    expect(resultOf(await user.service(["uninstall"]))).toEqual({ name });
    expect([unit, launcher].filter(existsSync)).toEqual([]);
    expect(user.read("manager-calls")).toMatch(/stop\ndisable\ndaemon-reload\n$/);
    expect(resultOf(await user.service(["uninstall"]))).toEqual({ name: null });
  },
  120_000,
);

onLinux("systemd accepts the unit, and reads an awkward path as it is", async ({ user, skip }) => {
  const analyze = needsProgram({ skip }, "systemd-analyze", "Install systemd.");
  const unit = join(user.env.TMPDIR, "repo-ai-worker.service");
  writeFileSync(unit, new Services(user.env).manager.renderUnit("repo-ai-worker", ["/bin/sh", user.home]));
  const verify = (env) =>
    execa(analyze, ["verify", "--user", "--man=no", unit], {
      env: { HOME: user.env.TMPDIR, XDG_RUNTIME_DIR: user.env.TMPDIR, ...env },
      extendEnv: false,
      all: true,
    });

  expect((await verify({})).all).not.toContain("repo-ai");
  // It shows the word in a shell's double quotes, before it makes each $$ a $.
  const shown = user.home.replaceAll("$", "$$$$").replace(/["$\\]/g, "\\$&");
  expect((await verify({ SYSTEMD_LOG_LEVEL: "debug" })).all).toContain(`Command Line: /bin/sh "${shown}"`);
});

test("under launchd, a dashboard logs no token, and is replaced only once it has ended", async ({
  user,
  skip,
}) => {
  needsProgram({ skip }, "python3", "Its plistlib reads the unit.");
  const services = new Services(user.env, "darwin");
  const name = "repo-ai-dashboard";
  const args = ["dashboard", "--port", "0", "--data", AWKWARD];
  const launch = { args, cwd: user.home, variables: keptVariables("dashboard", user.env, []) };
  const log = () => user.read(`Library/Logs/repo-ai/${name}.log`);

  await services.install(name, launch);
  await eventually(log).toContain(`Its token is in ${join(user.home, AWKWARD, "dashboard-token")}`);
  const first = await services.read(name);
  await services.install(name, launch);

  expect(log()).toContain("Stopping");
  expect(log()).not.toContain(user.read(join(AWKWARD, "dashboard-token")).trim());
  expect((await services.read(name)).pid).not.toBe(first.pid);
  await services.uninstall(name);
  expect(await services.names()).toEqual([]);
  expect(await services.read(name)).toMatchObject({ state: "stopped" });
  expect(existsSync(first.unit)).toBe(false);
});

onLinux("what cannot run is refused, and no secret is written", async ({ world, user }) => {
  const refusal = async (args, options = {}) => errorOf(await user.service(["install", ...args], options));

  expect((await refusal(["dashboard", "--", "--prot", "1"])).message).toContain("--prot");
  expect((await refusal(["run", "--", "--detach"])).message).toContain("--detach");
  expect((await refusal(["dashboard", "--", "--port"])).exitCode).toBe(2);
  expect((await refusal(["worker", "--env", "KEY=secret"])).message).not.toContain("secret");
  expect((await refusal(["run"], { cwd: world.home })).code).toBe("no-checkout");
  writeFileSync(join(world.home, "bin/systemctl"), "#!/bin/sh\necho Failed to connect to bus >&2; exit 1\n");
  expect((await refusal(["run"])).message).toContain("Failed to connect to bus");
  expect(readdirSync(user.home)).toEqual([]);
});

test("a service keeps the variables that it reads, and a worker none of GitHub's", () => {
  const env = { PATH: "/bin", GH_TOKEN: "a", ANTHROPIC_API_KEY: "b", DATABASE_URL: "c", AWS_SECRET: "d" };
  const kept = (command) => Object.keys(keptVariables(command, env, ["DATABASE_URL", "GH_TOKEN"]));

  expect(kept("run")).toEqual(["ANTHROPIC_API_KEY", "DATABASE_URL", "GH_TOKEN", "PATH"]);
  expect(kept("worker")).toEqual(["ANTHROPIC_API_KEY", "DATABASE_URL", "PATH"]);
});
