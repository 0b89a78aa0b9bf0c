import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Board } from "../../src/core/board.ts";
import { LoopError } from "../../src/core/errors.ts";
import { cleanUp } from "../../src/core/rules/clean-up.ts";
import { listSnapshots, saveWork } from "../../src/git/saves.ts";
import { readContents } from "../../src/git/working-files.ts";
import { listWorkspaces } from "../../src/git/workspaces.ts";
import { findWorktree } from "../../src/git/worktree.ts";
import { provide } from "../../src/loop/attempts/provide.ts";
import { takeSeed } from "../../src/loop/attempts/seed.ts";
import { restore } from "../../src/loop/restore.ts";
import { adoptWorkspace } from "../../src/loop/workspaces/adopt.ts";
import { cleanUpWorkspace } from "../../src/loop/workspaces/clean-up.ts";
import { collectWorkspaces } from "../../src/loop/workspaces/collect.ts";
import { createWorkspace, keepWorkspace } from "../../src/loop/workspaces/create.ts";
import { requireWorkspace } from "../../src/loop/workspaces/find.ts";
import { removeUnlessBusy } from "../../src/loop/workspaces/remove.ts";
import { snapshotWorkspace } from "../../src/loop/workspaces/snapshots.ts";
import { stopWorkspace } from "../../src/loop/workspaces/stop.ts";
import { snapshotOf } from "../core/builders.ts";
import { read, writeFiles } from "../git/project.ts";
import { createBench } from "../task/bench.ts";

const PATHS = ["a.txt", "new é.txt", ".env", "local/db", "local", "src/b.txt"];
const IGNORE_RULES = ["", ".env\nlocal\n", "*.txt\n"];
const CONTROLS = { signal: new AbortController().signal, onActivity() {} };
const REFUSALS = ["no-save", "no-workspace", "workspace-taken", "no-source", "branch-taken"];
const COMMANDS =
  "new temp adopt keep stop expire snapshot task restore restore restore as fork fork pick rm rm gc".split(
    " ",
  );

const editing = fc.record({
  path: fc.constantFrom(...PATHS),
  how: fc.constantFrom("write", "write", "stage", "commit", "merge", "delete", "ignore"),
  pick: fc.nat(50),
});
const step = fc.record({
  name: fc.constantFrom("one", "one", "two", "attempt"),
  edits: fc.array(editing, { minLength: 1, maxLength: 4 }),
  command: fc.constantFrom(...COMMANDS),
  pick: fc.nat(50),
});

async function openStage() {
  const stage = await createBench({ "a.txt": "a", "src/b.txt": "b", ".gitignore": ".env\nlocal\n" });
  const { git, bench, run, remote, checkout, env } = stage;
  const pathOf = (name) => join(checkout.worktreesDir, name);
  const project = { checkout, env, config: bench.config };
  let serial = 0;
  const attempts = [];

  /** What the first task of an attempt does, before its agent starts. */
  async function fork(name) {
    const seed = await takeSeed(git, await requireWorkspace(git, name), undefined);
    if (!seed) return;
    const workspace = `one.try-${attempts.length + 1}`;
    const task = { seed: seed.commit, workspace, role: "implement", base: "main" };
    expect(await provide(bench, task, CONTROLS)).toBeUndefined();
    expect((await readContents(git, await requireWorkspace(git, workspace))).tree).toBe(seed.tree);
    attempts.push(workspace);
  }

  /** What the tick after a pick does to this machine. */
  async function pickFrom(names, pick) {
    const job = { origin: "issue", branch: "one", workspace: names[pick % names.length] };
    const compared = { picked: { id: 1 }, endedAt: Date.now() };
    const board = new Board(snapshotOf([], { workspaces: await listWorkspaces(git) }));
    for (const { workspace } of cleanUp(board, [{ ...job, compared }]))
      await cleanUpWorkspace(git, workspace);
  }

  /** What a person does between commands. Every content is new. */
  function edit(name, { path, how, pick }) {
    const folder = pathOf(name);
    if (how === "ignore")
      return writeFiles(folder, { ".gitignore": IGNORE_RULES[pick % IGNORE_RULES.length] });
    if (path === "local/db" && read(folder, "local")) writeFiles(folder, { local: null });
    writeFiles(folder, { [path]: null });
    if (how === "delete") return;
    writeFiles(folder, { [path]: `content ${serial++}` });
    if (how === "write") return;
    run(folder, "add", "--force", path);
    if (how === "stage") return writeFiles(folder, { [path]: `content ${serial++}` });
    run(folder, "commit", "--message", "Work");
    if (how === "merge") run(folder, "push", "--force", remote, "HEAD:refs/heads/main");
  }

  async function perform({ name, command, pick }) {
    const other = name === "one" ? "two" : "one";
    const saves = await listSnapshots(git, name);
    const save = saves[pick % saves.length];
    const commands = {
      new: () => createWorkspace(bench, other, CONTROLS),
      temp: () => createWorkspace(bench, other, { ...CONTROLS, expiresAt: 0 }),
      adopt: () => adoptWorkspace({ git }, bench, pathOf(name), { ...CONTROLS, cwd: "/", name: other }),
      keep: async () => keepWorkspace(await requireWorkspace(git, name)),
      stop: async () => stopWorkspace(git, await requireWorkspace(git, name), {}),
      expire: () => cleanUpWorkspace(git, name),
      snapshot: () => snapshotWorkspace(git, name),
      task: async () => saveWork(git, await requireWorkspace(git, name)),
      restore: () => restore(project, save?.id ?? name),
      as: () => restore(project, name, { as: other }),
      fork: () => fork(name),
      pick: () => pickFrom(attempts, pick),
      rm: () => removeUnlessBusy(git, name, "rm"),
      gc: () => collectWorkspaces(git, { dryRun: false }),
    };
    await commands[command]().catch((error) => {
      if (!(error instanceof LoopError && REFUSALS.includes(error.code))) throw error;
    });
  }

  /** The commit, each staged blob and each file, as lines. */
  function look(name) {
    const folder = pathOf(name);
    if (!existsSync(folder)) return [];
    const files = readdirSync(folder, { recursive: true })
      .filter((path) => path !== ".git" && statSync(join(folder, path)).isFile())
      .map((path) => `${path}: ${read(folder, path)}`);
    return [run(folder, "rev-parse", "HEAD"), ...run(folder, "ls-files", "--stage").split("\n"), ...files];
  }
  return { ...stage, project, attempts, edit, perform, look };
}

test("no sequence of workspace commands loses a file's content", async () => {
  let recoveries = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 12 }), async (steps) => {
    const { git, bench, root, run, project, attempts, edit, perform, look } = await openStage();
    await createWorkspace(bench, "one", { ...CONTROLS, expiresAt: 0 });
    const displaced = [];

    for (const drawn of steps) {
      const next = drawn.name === "attempt" ? { ...drawn, name: attempts.at(-1) ?? "one" } : drawn;
      if (await findWorktree(git, next.name)) for (const one of next.edits) edit(next.name, one);
      const before = (await listWorkspaces(git)).map(({ name }) => ({ name, lines: look(name) }));
      await perform(next);
      for (const { name, lines } of before) {
        const after = look(name);
        if (lines.every((line) => after.includes(line))) continue;
        displaced.push({ lines, id: (await listSnapshots(git, name))[0]?.id });
      }
    }

    run(root, "reflog", "expire", "--expire=now", "--all");
    run(root, "gc", "--prune=now");
    for (const { lines, id } of displaced) {
      const { name } = await restore(project, id, { as: `proof-${recoveries++}` });
      expect(look(name).toSorted()).toEqual(lines.toSorted());
    }
  });

  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 7),
    numRuns: Number(process.env.RUNS ?? 6),
    endOnFailure: true,
  });
  expect(recoveries).toBeGreaterThan(5);
});
