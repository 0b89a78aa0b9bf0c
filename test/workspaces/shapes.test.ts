import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCheckout } from "../../src/git/checkout.ts";
import { fetchBase } from "../../src/git/fetch.ts";
import { openGit } from "../../src/git/git.ts";
import { openWorktree } from "../../src/git/open-worktree.ts";
import { listSaves } from "../../src/git/saves.ts";
import { takeSnapshot } from "../../src/git/snapshots/take.ts";
import { readUnpublished } from "../../src/git/unpublished.ts";
import { removeWorkspace, restoreWorkspace } from "../../src/git/workspaces.ts";
import { findWorktree } from "../../src/git/worktree.ts";
import { openProjectSandbox } from "../../src/loop/open-sandbox.ts";
import { findRecipe } from "../../src/loop/task/dependencies/recipe.ts";
import { screenCommits } from "../../src/loop/task/screen-commits.ts";
import { multiplyWorkspace } from "../../src/loop/workspaces/multiply.ts";
import { needsSandbox } from "../faults/needs-sandbox.ts";
import { createProject, read, writeFiles } from "../git/project.ts";
import { needsProgram } from "../support/programs.ts";
import { createBench, detailOf, edit, workOf } from "../task/bench.ts";

const SUB = "libs/my lib";
const ALLOW = ["-c", "protocol.file.allow=always"];

async function withSubmodule(config = {}) {
  const bench = await createBench(undefined, { maxCheckRetries: 0, ...config });
  const { home, other, root, run, commit, publish } = bench;
  const library = join(home, "library");
  run(home, "init", library);
  commit(library, { "lib.c": "lib", "old.c": "old", ".gitignore": "*.o\n" });
  run(other, ...ALLOW, "submodule", "add", library, SUB);
  run(other, "config", "--file", ".gitmodules", `submodule.${SUB}.url`, "../library");
  commit(other, {});
  const base = publish("main");
  run(root, "pull");
  return { ...bench, base };
}

test("a submodule is checked out from the user's copy, and work in it is refused, saved and restored", async () => {
  const { git, root, run, perform, worktree } = await withSubmodule();
  run(root, ...ALLOW, "submodule", "update", "--init");
  const work = {
    [`${SUB}/lib.c`]: "patched",
    [`${SUB}/old.c`]: null,
    [`${SUB}/new.c`]: "new",
    [`${SUB}/x.o`]: "o",
  };

  const result = await perform({}, [edit(work)]);
  expect(detailOf(result)).toMatch(/lib\.c.*old\.c.*new\.c$/m);
  expect(existsSync(join(worktree, SUB, ".git"))).toBe(false);
  const { uncommitted } = await readUnpublished(git, await findWorktree(git, "ai-7-add-a-greeting"));
  expect(uncommitted).toEqual(["lib.c", "old.c", "new.c"].map((name) => `${SUB}/${name}`));
  expect(await removeWorkspace(git, "ai-7-add-a-greeting")).toMatchObject({ state: "removed" });
  await restoreWorkspace(git, 7);

  expect(readdirSync(join(worktree, SUB))).toEqual([".gitignore", "lib.c", "new.c", "x.o"]);
  expect([read(worktree, `${SUB}/lib.c`), read(root, `${SUB}/lib.c`)]).toEqual(["patched", "lib"]);
});

test("a submodule that the user lacks is fetched only by a protocol that git allows, and never for a guest", async () => {
  const { git, checkout, env, root, run, base, perform, changed, worktree } = await withSubmodule();
  const filesIn = async (access, name) =>
    readdirSync(join((await openWorktree(access, name, base)).path, SUB));
  expect(await filesIn(git, "refused")).toEqual([]);
  run(root, "config", "--global", "protocol.file.allow", "always");
  expect(await filesIn(openGit({ checkout, env, token: async () => "", guest: true }), "guest")).toEqual([]);

  const { commit } = workOf(await perform({}, [edit({ "a.txt": "a", [`${SUB}/built.o`]: "o" })]));

  expect([read(worktree, `${SUB}/lib.c`), changed(commit, base)]).toEqual(["lib", ["a.txt"]]);
});

test.for([true, false])(
  "a script's own `git submodule update` succeeds, and writes no config (sandbox: %s)",
  async (enabled, context) => {
    if (enabled) needsSandbox(context);
    const { bench, env, root, run, push, perform, readUserState } = await withSubmodule({
      installCommand: "sh prepare.sh",
      checkCommand: "sh prepare.sh",
    });
    push("main", { "prepare.sh": `git submodule update --init --recursive && test -f '${SUB}/lib.c'` });
    run(root, "config", "--global", "protocol.file.allow", "always");
    bench.sandbox = openProjectSandbox({ config: bench.config, env }, enabled);
    const before = readUserState();

    expect(workOf(await perform({}, [edit({ "a.txt": "a" })])).checkExcused).toBeUndefined();
    expect(readUserState()).toEqual(before);
  },
);

test("an LFS file whose content cannot be had stays a pointer, and is no work", async (context) => {
  needsProgram(context, "git-lfs", "Install git-lfs.");
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 5\n`;
  const { git, root, run, first } = await createProject({
    ".gitattributes": "*.png filter=lfs -text\n",
    "a.png": pointer,
  });
  run(root, "lfs", "install", "--skip-repo");
  const { path } = await openWorktree(git, "images", first);

  await removeWorkspace(git, "images");
  await restoreWorkspace(git, "images");

  expect([read(path, "a.png"), await listSaves(git)]).toEqual([pointer, []]);
});

test("from a subfolder of a shallow, sparse clone, a workspace is whole and can be restored", async () => {
  const { home, env, remote, run, push } = await createProject({ "apps/web/a": "a", "apps/api/b": "b" });
  push("main", { "apps/api/b": "later" });
  const root = join(home, "thin clone");
  run(home, "clone", "--depth=1", "--sparse", `file://${remote}`, root);
  run(root, "sparse-checkout", "set", "--sparse-index", "apps/web");
  const git = openGit({
    checkout: await findCheckout(join(root, "apps/web"), env),
    env,
    token: async () => "",
  });
  const { path } = await openWorktree(git, "thin", await fetchBase(git, "main"));
  writeFiles(path, { "apps/api/c": "new" });

  await removeWorkspace(git, "thin");
  await restoreWorkspace(git, "thin");

  expect([read(path, "apps/api/b"), run(path, "status", "--porcelain")]).toEqual(["later", "?? apps/api/c"]);
  expect(read(root, "apps/api/b")).toBeUndefined();
});

test.each([
  [
    ["go.sum", "apps/Jo's web/yarn.lock"],
    "(cd './apps/Jo'\\''s web/' && yarn install --frozen-lockfile) && go mod download",
  ],
  [["bun.lock", "packages/a/yarn.lock"], "bun install --frozen-lockfile"],
  [["test/fixtures/yarn.lock", "examples/a/uv.lock", ".github/x/go.sum"], undefined],
])("the lock files %j are installed by %j", (paths, command) => {
  const files = paths.map((path) => ({ path, mode: "100644", blob: "0" }));
  expect(findRecipe(undefined, files)?.command).toBe(command);
});

test("copyFiles reach the install and the agent, and neither a commit, a save nor the cache", async () => {
  const config = {
    copyFiles: [".env", "certs/"],
    installCommand: "test -f .env && mkdir node_modules && touch node_modules/x",
    maxCheckRetries: 0,
  };
  const { git, root, run, perform, changed, worktree } = await createBench(
    { ".gitignore": ".env\n" },
    config,
  );
  writeFiles(root, { ".env": "KEY=precious", "certs/dev.pem": "precious", "other.txt": "no" });

  const { commit } = workOf(await perform({}, [edit({ ".gitignore": "", "a.txt": "a" })]));

  expect([".env", "certs/dev.pem", "other.txt"].map((name) => read(worktree, name))).toEqual([
    "KEY=precious",
    "precious",
    undefined,
  ]);
  expect(changed(commit)).toEqual([".gitignore", "a.txt"]);
  expect(run(root, "cat-file", "--batch-all-objects", "--batch")).not.toContain("precious");
  const [entry = ""] = readdirSync(join(git.stateDir, "dependencies"));
  expect(JSON.parse(read(git.stateDir, `dependencies/${entry}/manifest.json`) ?? "").paths).toEqual([
    "node_modules",
  ]);

  run(worktree, "add", ".env");
  run(worktree, "commit", "--message", "Add settings");
  const refusal = await screenCommits(git, run(worktree, "rev-parse", "HEAD"), [commit], []);
  expect(refusal?.detail).toContain('.env is one of "copyFiles"');
});

test("several ready workspaces come from one snapshot and one install, without its ignored files", async () => {
  const installCommand = "mkdir -p node_modules && touch node_modules/x";
  const { git, bench, first, run, commit, shells } = await createBench(
    { ".gitignore": ".env\n" },
    { installCommand },
  );
  const source = await openWorktree(git, "source", first);
  const head = commit(source.path, { "a.txt": "committed" });
  writeFiles(source.path, { "b.txt": "edit", ".env": "secret" });
  const order = {
    save: await takeSnapshot(git, source, "fork"),
    names: ["one", "source", "two"],
    baseHead: first,
  };

  const made = await multiplyWorkspace(bench, order, {
    signal: new AbortController().signal,
    onActivity() {},
  });

  expect([made.map(({ state }) => state), shells.length]).toEqual([["made", "failed", "made"], 1]);
  for (const path of ["one", "two"].map((name) => join(git.checkout.worktreesDir, name))) {
    const files = ["b.txt", "node_modules/x", ".env"].map((name) => read(path, name));
    expect([run(path, "rev-parse", "HEAD"), ...files]).toEqual([head, "edit", "", undefined]);
  }
  expect(read(source.path, ".env")).toBe("secret");
});
