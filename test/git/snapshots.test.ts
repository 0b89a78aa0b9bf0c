import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { stampedName } from "../../src/git/files.ts";
import { openWorktree } from "../../src/git/open-worktree.ts";
import { listSnapshots } from "../../src/git/saves.ts";
import { privateFolder } from "../../src/git/snapshots/model.ts";
import { restoreSnapshot } from "../../src/git/snapshots/restore.ts";
import { takeSnapshot } from "../../src/git/snapshots/take.ts";
import { listRemoved, removeWorkspace, restoreWorkspace } from "../../src/git/workspaces.ts";
import { createProject, read, writeFiles } from "./project.ts";

const NAME = "ai-12-add-a-thing";

async function setUp() {
  const project = await createProject({ "a.txt": "a\n", "b.txt": "b\n", ".gitignore": ".env\nlocal/\n" });
  const worktree = await openWorktree(project.git, NAME, project.first);
  const snapshot = () => takeSnapshot(project.git, worktree, "manual");
  return { ...project, ...worktree, snapshot };
}

test("a removed workspace comes back with its staged and ignored files and its conversation", async () => {
  const { git, root, run, path, scratch } = await setUp();
  writeFiles(path, { "a.txt": "staged", "new.txt": "only staged" });
  run(path, "add", "--all");
  run(path, "update-index", "--assume-unchanged", "b.txt");
  writeFiles(path, { "a.txt": "unstaged", "new.txt": null, "b.txt": "overlooked", ".env": "KEY=precious" });
  writeFiles(path, { "local/db": "rows", "local/target/CACHEDIR.TAG": "", "node_modules/x/index.js": "" });
  chmodSync(join(path, ".env"), 0o600);
  writeFiles(scratch, {
    "claude-implement.json": "{}",
    "roles/implement/log": "talk",
    "roles/implement/auth.json": "",
  });

  await removeWorkspace(git, NAME);
  expect(await listRemoved(git)).toMatchObject([{ name: NAME, snapshot: { cause: "clean-up" } }]);
  run(root, "gc", "--prune=now");
  await restoreWorkspace(git, 12);

  expect([run(path, "show", ":a.txt"), run(path, "show", ":new.txt")]).toEqual(["staged", "only staged"]);
  const files = ["a.txt", "new.txt", "b.txt", ".env", "local/db"].map((name) => read(path, name));
  expect(files).toEqual(["unstaged", undefined, "overlooked", "KEY=precious", "rows"]);
  expect(statSync(join(path, ".env")).mode & 0o777).toBe(0o600);
  expect(["node_modules", "local/target"].filter((name) => existsSync(join(path, name)))).toEqual([]);
  expect([read(scratch, "claude-implement.json"), readdirSync(join(scratch, "roles/implement"))]).toEqual([
    "{}",
    ["log"],
  ]);
  expect(run(root, "cat-file", "--batch-all-objects", "--batch")).not.toMatch(/precious|overlooked|talk/);
});

test("an ignored file that a restore overwrites or would expose comes back when it is undone", async () => {
  const { git, run, path, snapshot } = await setUp();
  writeFiles(path, { "settings.json": "work" });
  const earlier = await snapshot();
  writeFiles(path, {
    ".gitignore": "settings.json\nkey.pem\n",
    "settings.json": "mine",
    "key.pem": "secret",
  });

  const { displaced } = await restoreSnapshot(git, earlier);
  expect([read(path, "settings.json"), run(path, "status", "--porcelain")]).toEqual([
    "work",
    "?? settings.json",
  ]);

  await restoreWorkspace(git, displaced?.id ?? "");
  expect([read(path, "settings.json"), read(path, "key.pem")]).toEqual(["mine", "secret"]);
});

test("what a filter or a line-ending rule would drop comes back", async () => {
  const { git, root, run, path } = await setUp();
  run(root, "config", "filter.strip.clean", "sed /output/d");
  const files = { "a.txt": "one\r\ntwo\r\n", "notes.nb": "code\noutput\n" };
  writeFiles(path, { ...files, ".gitattributes": "* text=auto\n*.nb filter=strip\n" });

  await removeWorkspace(git, NAME);
  await restoreWorkspace(git, NAME);

  expect(Object.keys(files).map((name) => read(path, name))).toEqual(Object.values(files));
});

test("a conflict is still one after a restore", async () => {
  const { git, run, commit, first, path } = await setUp();
  const theirs = commit(path, { "a.txt": "theirs\n" });
  run(path, "checkout", "--detach", first);
  commit(path, { "a.txt": "ours\n" });
  expect(() => run(path, "merge", theirs)).toThrow();
  const state = () => [
    run(path, "ls-files", "--stage"),
    run(path, "rev-parse", "MERGE_HEAD"),
    read(path, "a.txt"),
  ];
  const before = state();

  await removeWorkspace(git, NAME);
  await restoreWorkspace(git, NAME);

  expect(state()).toEqual(before);
});

test("links are kept as links, and a restore writes through none", async () => {
  const { git, home, path, snapshot } = await setUp();
  const outside = join(home, "outside");
  writeFiles(outside, { db: "not the workspace's" });
  writeFiles(path, { "local/db": "rows" });
  const earlier = await snapshot();
  writeFiles(path, { local: null, ".gitignore": "local\n" });
  symlinkSync(outside, join(path, "local"));

  const { displaced } = await restoreSnapshot(git, earlier);

  expect([read(path, "local/db"), read(outside, "db")]).toEqual(["rows", "not the workspace's"]);
  expect(readdirSync(privateFolder(git, displaced?.id))).toEqual(["manifest"]);
});

test.each(["missing blob", "changed blob", "missing commit", "changed ignored file", "missing private part"])(
  "a snapshot with a %s is refused before anything is overwritten",
  async (damage) => {
    const { git, root, run, path, checkout, snapshot } = await setUp();
    const sound = await snapshot();
    writeFiles(path, { "a.txt": "then", ".env": "then" });
    const save = await snapshot();
    writeFiles(path, { "a.txt": "now", ".env": "now", "new.txt": "now" });
    const id = damage.endsWith("commit") ? save.commit : run(root, "rev-parse", `${save.ref}:a.txt`);
    const object = join(checkout.gitDir, "objects", id.slice(0, 2), id.slice(2));
    if (/blob|commit/.test(damage)) rmSync(object);
    if (damage === "changed blob") writeFileSync(object, deflateSync("blob 4\0oops"));
    if (damage === "changed ignored file") writeFiles(privateFolder(git, save.id), { 0: "oops" });
    if (damage === "missing private part") rmSync(privateFolder(git, save.id), { recursive: true });

    await expect(restoreWorkspace(git, save.id)).rejects.toMatchObject({ code: "snapshot-damaged" });

    expect(["a.txt", ".env", "new.txt"].map((name) => read(path, name))).toEqual(["now", "now", "now"]);
    await restoreWorkspace(git, sound.id);
    expect(read(path, "a.txt")).toBe("a\n");
  },
);

test("a save in the first format is restored, and leaves ignored files and the conversation", async () => {
  const { git, run, root, commit, first, path, scratch } = await setUp();
  const tree = `${commit(path, { "old.txt": "old" })}^{tree}`;
  run(path, "reset", "--hard", first);
  const save = run(root, "commit-tree", "-p", first, "-m", `Save ${NAME}\n\n{"start":"${first}"}`, tree);
  run(root, "update-ref", `refs/ai-loop/saves/${NAME}/${stampedName(Date.now() - DAY)}`, save);
  writeFiles(path, { ".env": "mine" });
  writeFiles(scratch, { "roles/implement/log": "talk" });

  await restoreWorkspace(git, 12);

  expect([read(path, "old.txt"), read(path, ".env"), read(scratch, "roles/implement/log")]).toEqual([
    "old",
    "mine",
    "talk",
  ]);
});

test("after 30 days nothing is left of a snapshot", async () => {
  const { git, run, root, path } = await setUp();
  writeFiles(path, { ".env": "secret", "a.txt": "staged" });
  run(path, "add", "a.txt");

  await removeWorkspace(git, NAME, Date.now() + 31 * DAY);

  expect([run(root, "for-each-ref", "refs/ai-loop"), readdirSync(privateFolder(git, NAME))]).toEqual([
    "",
    [],
  ]);
});

test("a workspace in the middle of a rebase is neither removed nor overwritten", async () => {
  const { git, adminDir, snapshot } = await setUp();
  const save = await snapshot();
  mkdirSync(join(adminDir, "rebase-merge"));

  expect(await removeWorkspace(git, NAME)).toMatchObject({ state: "kept" });
  await expect(restoreSnapshot(git, save)).rejects.toMatchObject({ code: "workspace-busy" });
  expect(await listSnapshots(git)).toHaveLength(1);
});

test.runIf(process.platform === "linux")(
  "a file whose name is not UTF-8 is saved, or else keeps its workspace",
  async () => {
    const { git, path } = await setUp();
    const [work, ignored] = ["caf\xe9.txt", "local/caf\xe9"].map((name) =>
      Buffer.concat([Buffer.from(`${path}/`), Buffer.from(name, "latin1")]),
    );
    mkdirSync(join(path, "local"));
    for (const file of [work, ignored]) writeFileSync(file, "precious");

    await expect(removeWorkspace(git, NAME)).rejects.toThrow(/local.caf.* not UTF-8/);
    rmSync(ignored);
    await removeWorkspace(git, NAME);
    await restoreWorkspace(git, NAME);

    expect(readFileSync(work, "utf8")).toBe("precious");
  },
);
