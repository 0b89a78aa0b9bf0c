import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { findActionLocation } from "../../src/setup/ci/action-location.ts";
import { inferCommands } from "../../src/setup/repository/stack.ts";
import { scratchFolder } from "../github/scratch-folder.ts";
import { write } from "./site.ts";

const scripts = (given: object, more = {}) => ({
  "package.json": JSON.stringify({ scripts: given, ...more }),
});

test.for([
  [
    { ...scripts({ test: "vitest", lint: "biome" }), "pnpm-lock.yaml": "" },
    "pnpm install --frozen-lockfile",
    "pnpm run lint && pnpm test",
  ],
  [
    { ...scripts({ check: "tsc", lint: "x", test: "x" }), "bun.lock": "" },
    "bun install --frozen-lockfile",
    "bun run check && bun run test",
  ],
  [
    scripts({ verify: "all", test: "x" }, { dependencies: { a: "1" } }),
    "npm install --no-package-lock --no-audit --no-fund",
    "npm run verify",
  ],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), undefined, undefined],
  [scripts({ test: "jest --watch" }), undefined, undefined],
  [{ "package.json": '\uFEFF{"scripts": {"test": "x"}}' }, undefined, "npm test"],
  [{ "package.json": "{" }, undefined, undefined],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv sync --frozen", "uv run pytest"],
  [
    { "Cargo.toml": "", "go.mod": "", "go.sum": "" },
    "go mod download",
    "cargo test && go vet ./... && go test ./...",
  ],
  [{ Makefile: "check := 1\ntest: build\n" }, undefined, "make test"],
])("%j installs with %s and checks with %s", async ([files, installCommand, checkCommand]) => {
  const folder = scratchFolder();
  write(folder, files);
  const inferred = await inferCommands(folder);
  expect(inferred.installCommand).toBe(installCommand);
  expect(inferred.checks.map(({ run }) => run).join(" && ")).toBe(checkCommand ?? "");
});

const COMMIT = "a".repeat(40);

test.for([
  [`git+ssh://git@github.com/acme/loop.git#${COMMIT}`, `acme/loop@${COMMIT}`],
  [`git+https://github.com/acme/loop.git#${COMMIT}`, `acme/loop@${COMMIT}`],
  [`git+https://git.example.com/acme/loop.git#${COMMIT}`, undefined],
  ["file:../repo-ai-0.1.0.tgz", undefined],
])("a copy installed from %s has its action at %s", async ([resolved, location]) => {
  const folder = scratchFolder();
  write(folder, {
    ".package-lock.json": JSON.stringify({ packages: { "node_modules/repo-ai": { resolved } } }),
  });
  expect(await findActionLocation(join(folder, "repo-ai"), {})).toBe(location);
});

test("a clone has its action at the newest commit that origin has", async () => {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: cwd };
  write(cwd, { ".gitconfig": "[user]\nname = owner\nemail = owner@example.com\n" });
  const run = execa({ cwd, env, extendEnv: false });
  await run`git init`;
  await run`git remote add origin git@github.com:acme/loop.git`;
  await run`git commit --allow-empty -m pushed`;
  await run`git update-ref refs/remotes/origin/HEAD HEAD`;
  const { stdout: pushed } = await run`git rev-parse HEAD`;
  await run`git commit --allow-empty -m local`;

  expect(await findActionLocation(cwd, env)).toBe(`acme/loop@${pushed}`);
});
