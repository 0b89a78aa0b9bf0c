import { cpSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { claudeEnvironment, MADE_UP_KEY } from "../support/claude.ts";
import { freePort } from "../support/free-port.ts";
import { needsProgram } from "../support/programs.ts";
import { bash, inOrder, startScriptedModel } from "../support/scripted-model.ts";
import { BIN } from "../world/machine.ts";
import { test as base } from "../world/world.ts";

const DOCKER = fileURLToPath(new URL("../../docker", import.meta.url));

/** A copy of docker/, prepared as the manual says, and what Compose makes of it. */
const test = base.extend({
  project: async ({ world, skip }, use) => {
    const compose = needsProgram({ skip }, "docker-compose", "conda-forge has it.");
    const folder = join(world.home, "docker");
    cpSync(DOCKER, folder, { recursive: true, filter: (path) => !/\/(secrets|\.env)$/.test(path) });
    const exec = execa({ cwd: folder, env: { PATH: world.env.PATH, HOME: world.home }, extendEnv: false });
    await exec`sh make-secrets.sh`;
    writeFileSync(join(folder, ".env"), "GIT_EMAIL=agents@example.com\n");
    writeFileSync(join(folder, "secrets/github_token"), `${world.github.tokens.owner}\n`);
    writeFileSync(join(folder, "secrets/model_key"), `\uFEFF${MADE_UP_KEY}\r\n`);
    await exec`sh make-secrets.sh`;
    await use({ folder, ...JSON.parse((await exec`${compose} config --format json`).stdout) });
  },
});

test("only the dashboard is published, nothing runs as root, and workers get no GitHub token", ({
  project,
}) => {
  const { dashboard, worker, valkey } = project.services;

  expect(dashboard.ports).toMatchObject([{ host_ip: "127.0.0.1" }]);
  expect([worker.ports, valkey.ports]).toEqual([undefined, undefined]);
  expect([dashboard.user, worker.user, valkey.user]).toEqual(["node", "node", "valkey"]);
  expect(worker.secrets.map(({ source }) => source)).toEqual(["redis_url", "worker_secret", "model_key"]);
  expect(statSync(join(project.folder, "secrets")).mode & 0o077).toBe(0);
});

test("the build's context has everything that is packed", () => {
  const { files } = JSON.parse(readFileSync(join(DOCKER, "../package.json"), "utf8"));
  const context = readFileSync(join(DOCKER, "../.dockerignore"), "utf8").split("\n");

  expect(files.filter((name) => !context.includes(`!${name}`))).toEqual(["dist"]);
});

test("its commands, run as plain processes, take an issue to merge-ready", async ({
  world,
  project,
  skip,
}) => {
  needsProgram({ skip }, "bwrap", "The sandbox needs bubblewrap.");
  const bin = join(world.home, "bin");
  mkdirSync(bin);
  symlinkSync(needsProgram({ skip }, "redis-server", "Install redis-server."), join(bin, "valkey-server"));
  symlinkSync(needsProgram({ skip }, "redis-cli", "Install redis-server."), join(bin, "valkey-cli"));
  writeFileSync(join(bin, "repo-ai"), `#!/bin/sh\nexec node '${BIN}' "$@"\n`, { mode: 0o755 });
  const implement = inOrder(
    { tools: [bash("echo hello > hello.js")] },
    { answer: { outcome: "done", summary: "Said hello." } },
  );
  const review = inOrder({ answer: { verdict: "pass", summary: "Looks right.", findings: [] } });
  const model = await startScriptedModel((said) => (said.role === "implement" ? implement : review)(said));
  onTestFinished(() => model.close());
  const ports = { 6379: await freePort(), 8080: await freePort() };

  /** What a container would give a service: a home, its own secrets alone, and the others by name. */
  async function contain(name) {
    const { environment = {}, secrets, command, healthcheck } = project.services[name];
    const home = join(world.home, name);
    const localise = (text) =>
      text
        .replace(/\b(dashboard|valkey)(?=:\d)|0\.0\.0\.0/g, "127.0.0.1")
        .replace(/\b(6379|8080)\b/g, (port) => ports[port])
        .replace(/^\/(run\/secrets|data)\b/, `${home}$&`);
    mkdirSync(join(home, "run/secrets"), { recursive: true });
    for (const { source } of secrets)
      writeFileSync(
        join(home, "run/secrets", source),
        localise(readFileSync(project.secrets[source].file, "utf8")),
      );
    const { ANTHROPIC_API_KEY, PATH, ...outside } = await claudeEnvironment({ home, modelUrl: model.url });
    const env = {
      ...outside,
      PATH: bin + delimiter + PATH,
      GITHUB_API_URL: world.github.apiUrl,
      ...Object.fromEntries(Object.entries(environment).map(([key, value]) => [key, localise(value)])),
    };
    const exec = ([file, ...args]) =>
      execa(file, args, { cwd: home, env, extendEnv: false, reject: false, all: true });
    const entry = name === "valkey" ? [] : ["sh", join(project.folder, "entrypoint.sh")];
    const bind = name === "valkey" ? ["--bind", "127.0.0.1"] : [];
    const child = exec([...entry, ...command.map(localise), ...bind]);
    onTestFinished(async () => void (child.kill("SIGKILL") && (await child)));
    if (healthcheck) {
      const [form, ...words] = healthcheck.test.map(localise);
      const probe = form === "CMD" ? words : ["sh", "-c", ...words];
      await expect
        .poll(async () => (await exec(probe)).exitCode, { timeout: 45_000, interval: 1000 })
        .toBe(0);
    }
    return { cli: (...args) => exec(["repo-ai", ...args]), stop: () => child.kill("SIGTERM") && child };
  }

  const repository = world.github.addRepository({
    name: "api",
    files: { ".repo-ai.json": '{"ci": "none", "pollSeconds": 1}' },
  });
  const valkey = await contain("valkey");
  const dashboard = await contain("dashboard");
  const worker = await contain("worker");
  expect(await dashboard.cli("repos", "add", repository.repo)).toMatchObject({ exitCode: 0 });
  repository.owner.openIssue({ title: "Say hello", body: "Please.", labels: ["ai-ready"] });
  await expect
    .poll(() => repository.pulls(), { timeout: 150_000, interval: 200 })
    .toMatchObject([{ files: ["hello.js"], labels: ["merge-ready"] }]);

  const ended = [await worker.stop(), await dashboard.stop(), await valkey.stop()];
  expect(ended.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(model.requests.map(({ apiKey }) => apiKey)).toContain(MADE_UP_KEY);
  const logs = ended.map(({ all }) => all).join("\n");
  for (const { file } of Object.values(project.secrets))
    expect(logs).not.toContain(/[\w-]{20,}/.exec(readFileSync(file, "utf8"))[0]);
}, 240_000);
