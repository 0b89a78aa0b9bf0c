import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { needsProgram } from "../support/programs.ts";
import { type Machine, serve, test } from "./machine.ts";

const TOKEN = "made-up-registry-token";

/** A registry with one package, for holders of the token. The user's `.npmrc` has it. */
async function privateRegistry(machine: Machine) {
  machine.write(join(machine.root, "package/package.json"), '{"name":"@acme/greet","version":"1.0.0"}');
  machine.write(join(machine.root, "package/index.js"), 'module.exports = "hello";');
  await execa("tar", ["czf", "greet.tgz", "package"], { cwd: machine.root });
  const registry = await serve(({ headers, url }, response) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end("{}");
    if (url?.endsWith(".tgz")) return response.end(readFileSync(join(machine.root, "greet.tgz")));
    const version = {
      name: "@acme/greet",
      version: "1.0.0",
      dist: { tarball: `http://${headers.host}/greet.tgz` },
    };
    return response.end(
      JSON.stringify({
        name: version.name,
        "dist-tags": { latest: "1.0.0" },
        versions: { "1.0.0": version },
      }),
    );
  });
  const settings = `registry=${registry.url}/\n//${registry.host}/:_authToken=${TOKEN}\n`;
  machine.write(".npmrc", settings);
  const scripts = { test: "node -p \"require('@acme/greet')\"" };
  machine.writeInWorktree({
    "package.json": JSON.stringify({ scripts, dependencies: { "@acme/greet": "1.0.0" } }),
  });
  return registry;
}

const INSTALL = "npm install --no-audit --no-fund --no-update-notifier";

test("a private npm package installs, and no later step finds the token", async ({ machine }) => {
  await privateRegistry(machine);
  const careless = 'cp ~/.npmrc "$TMPDIR/copy"; echo "$PASSED" > ~/.gitconfig';
  const settings = { config: { env: { install: ["PASSED"] } }, env: { PASSED: TOKEN } };

  const install = await machine.shell(`${INSTALL} && ${careless}`, {
    ...settings,
    purpose: "install",
    trusted: true,
  });
  const check = await machine.shell(
    `npm test -s; env | grep ${TOKEN}; grep -r ${TOKEN} "${machine.home}"`,
    settings,
  );

  expect(install).toMatchObject({ exitCode: 0, denials: [] });
  expect(check.output).toBe("hello\n");
});

test("an install of a work branch gets no credentials, and says so when it needed them", async ({
  machine,
}) => {
  const registry = await privateRegistry(machine);
  const settings = { config: { env: { install: ["PASSED"] } }, env: { PASSED: TOKEN } };

  const result = await machine.shell(`env; cat ~/.npmrc; ${INSTALL}`, { ...settings, purpose: "install" });

  expect(result.output).not.toContain(TOKEN);
  expect(result.denials).toEqual([expect.stringContaining("without your registry credentials")]);
  expect(registry.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("once an agent's code has run in a workspace, no install there is trusted", async ({ machine }) => {
  machine.write(".netrc", TOKEN);
  const install = () => machine.shell("cat ~/.netrc", { purpose: "install", trusted: true });

  expect((await install()).output).toBe(TOKEN);
  await machine.shell("true");
  expect((await install()).output).not.toContain(TOKEN);
});

test("a guest's install gets neither your credentials nor the hosts that its own .npmrc names", async ({
  machine,
}) => {
  const registry = await serve();
  machine.write(".netrc", TOKEN);
  machine.write(join(machine.site.checkout, ".npmrc"), `registry=${registry.url}\n`);
  const command = `cat ~/.netrc; curl -s -m 20 ${registry.url}`;
  const install = (guest) => machine.shell(command, { purpose: "install", trusted: true, guest });

  expect((await install(false)).output).toBe(`${TOKEN}served`);
  rmSync(machine.site.scratch, { recursive: true });
  expect((await install(true)).output).not.toContain(TOKEN);
  expect(registry.requests).toHaveLength(1);
});

test("only a trusted install reaches GitHub, where git sends the token that env.install names", async ({
  machine,
}) => {
  const github = await serve(({ headers }, response) => {
    response.writeHead(headers.authorization ? 404 : 401, { "www-authenticate": "Basic" }).end();
  });
  const fetch = `git ls-remote git@${github.host}:acme/library.git`;
  const settings = {
    config: { env: { install: ["GH_TOKEN"] } },
    env: { GH_TOKEN: TOKEN, GITHUB_SERVER_URL: github.url },
  };

  await machine.shell(fetch, { ...settings, purpose: "install", trusted: true });
  await machine.shell(`git ls-remote ${github.url}/acme/library.git`, { ...settings, purpose: "install" });

  expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    `Basic ${btoa(`x-access-token:${TOKEN}`)}`,
  ]);
});

test("toolchains under the home folder run, and what lies beside them stays hidden", async ({ machine }) => {
  machine.write(".local/bin/tool", '#!/bin/sh\ncat "$(dirname "$0")/../lib/data"');
  machine.write(".local/lib/data", "tool\n");
  machine.write(".local/share/app/token", TOKEN);
  machine.write(".rbenv/shims/shim", '#!/bin/sh\ncat "$RBENV_ROOT/version"');
  machine.write(".rbenv/version", "shim\n");
  machine.write(".cargo/bin/other", "#!/bin/sh\necho other");
  machine.write(".cargo/credentials.toml", TOKEN);
  const folders = [".local/bin", ".rbenv/shims", ".cargo/bin", "."].map((folder) =>
    join(machine.home, folder),
  );

  const { output } = await machine.shell(`tool; shim; other; grep -r ${TOKEN} "${machine.home}"`, {
    env: { PATH: [...folders, process.env.PATH].join(":") },
  });

  expect(output).toBe("tool\nshim\nother\n");
});

test("a Go root and programs that are links run from under the home folder", async ({ machine }) => {
  const at = (path: string) => join(machine.home, path);
  machine.write("sdk/go1/bin/compiler", '#!/bin/sh\ncat "$(dirname "$0")/../src/fmt"');
  machine.write("sdk/go1/src/fmt", "root\n");
  machine.write("sdk/go1/pkg/tool/link", "");
  symlinkSync("go1", at("sdk/go"));
  machine.write("tools/node_modules/manager/bin/cli.cjs", '#!/usr/bin/env node\nrequire("../dist/main.cjs")');
  machine.write("tools/node_modules/manager/dist/main.cjs", 'console.log("package")');
  machine.write("other-project/script", "#!/bin/sh\necho script");
  machine.write("other-project/.env", TOKEN);
  machine.write("bin/keep", "");
  symlinkSync("../tools/node_modules/manager/bin/cli.cjs", at("bin/manager"));
  symlinkSync(at("other-project/script"), at("bin/loose"));

  const { output } = await machine.shell(`compiler; manager; loose; grep -rs ${TOKEN} "${machine.home}"`, {
    env: { PATH: [at("sdk/go/bin"), at("bin"), process.env.PATH].join(":") },
  });

  expect(output).toBe("root\npackage\nscript\n");
});

test("a program that is on PATH but hidden is reported as a denial", async ({ machine }) => {
  const tool = machine.write(join(machine.site.checkout, ".venv/bin/own-tool"), "#!/bin/sh");

  const { denials } = await machine.shell("own-tool", {
    env: { PATH: `${join(tool, "..")}:${process.env.PATH}` },
  });

  expect(denials).toEqual([
    expect.stringContaining('"~/my project/.venv/bin/own-tool" to sandbox.allowRead'),
  ]);
});

test("a check finds the worktree's Python programs, and the sandbox's launcher does not", async ({
  machine,
}) => {
  const mark = join(machine.root, "ran-outside");
  machine.writeInWorktree({
    ".venv/bin/pytest": "#!/bin/sh\necho tested",
    ".venv/bin/bwrap": `#!/bin/sh\ntouch ${mark}`,
  });

  expect((await machine.shell("pytest")).output).toBe("tested\n");
  expect(existsSync(mark)).toBe(false);
});

test("a Python project makes a virtual environment and runs its tests", async ({ machine, skip }) => {
  needsProgram({ skip }, "python3", "Install Python 3.");
  machine.writeInWorktree({
    "test_sum.py":
      "import unittest\nclass Sum(unittest.TestCase):\n  def test(self): self.assertEqual(1 + 1, 2)\n",
  });
  const env = { PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), ".pyenv") };

  await machine.shell("python3 -m venv --without-pip .venv", { env, purpose: "install", trusted: true });
  const result = await machine.shell(".venv/bin/python -m unittest", { env });

  expect(result).toMatchObject({ exitCode: 0, output: expect.stringContaining("Ran 1 test") });
});

test("a Cargo project builds and runs its tests", async ({ machine, skip }) => {
  const cargo = needsProgram({ skip }, "cargo", "Install Rust.");
  machine.writeInWorktree({
    "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "#[test]\nfn sums() { assert_eq!(1 + 1, 2); }\n",
  });
  const env = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };

  const result = await machine.shell(`${cargo} test --lib --offline`, { env });

  expect(result).toMatchObject({ exitCode: 0, output: expect.stringContaining("1 passed") });
});
