import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { judge } from "../../src/core/workspaces/collect.ts";
import { openWorktree } from "../../src/git/open-worktree.ts";
import { restoreWorkspace } from "../../src/git/workspaces.ts";
import { collectWorkspaces } from "../../src/loop/workspaces/collect.ts";
import { occupy } from "../../src/loop/workspaces/occupy.ts";
import { createProject, read, writeFiles } from "../git/project.ts";

const reasons = (list) => Object.fromEntries(list.map(({ workspace, reason }) => [workspace, reason]));

test("gc removes what was merged by any method, and says why the rest stays", async () => {
  const { git, home, root, other, first, run, commit, publish, push } = await createProject({
    ".gitignore": ".env\n",
  });
  const pathOf = (name) => join(git.checkout.worktreesDir, name);
  async function work(name) {
    const { path } = await openWorktree(git, name, first);
    commit(path, { [name]: "1\n" });
    commit(path, { [name]: "1\n2\n" });
    run(other, "fetch", path, "HEAD");
  }
  push("main", { "moved-on": "" });
  for (const name of ["merged", "dirty", "attached", "continued"]) {
    await work(name);
    run(other, "merge", "--no-ff", "--no-edit", "FETCH_HEAD");
  }
  await work("squashed");
  run(other, "merge", "--squash", "FETCH_HEAD");
  commit(other, {});
  await work("rebased");
  run(other, "cherry-pick", `${first}..FETCH_HEAD`);
  commit(other, { squashed: "rewritten since\n", rebased: "rewritten since\n" });
  publish("main");
  await work("open");
  await openWorktree(git, "fresh", first);
  commit(pathOf("continued"), { more: "" });
  writeFiles(pathOf("dirty"), { "notes.txt": "" });
  writeFiles(pathOf("squashed"), { ".env": "precious" });
  run(root, "worktree", "add", join(home, "theirs"));
  const door = new EventEmitter();
  const person = occupy(git, "attached", "person", () => {
    door.emit("attached");
    return once(door, "left");
  });
  await once(door, "attached");

  const planned = await collectWorkspaces(git, { dryRun: true });
  expect(existsSync(pathOf("merged"))).toBe(true);
  const done = await collectWorkspaces(git, { dryRun: false });
  door.emit("left");
  await person;

  expect(done).toMatchObject(planned);
  expect(reasons(done.removed)).toEqual({ merged: "merged", squashed: "merged", rebased: "merged" });
  expect(reasons(done.kept)).toEqual({
    attached: "in-use",
    continued: "unmerged",
    dirty: "uncommitted",
    fresh: "no-commits",
    open: "unmerged",
  });
  expect([done.foreign, existsSync(join(home, "theirs")), existsSync(pathOf("squashed"))]).toEqual([
    [join(home, "theirs")],
    true,
    false,
  ]);
  await restoreWorkspace(git, "squashed");
  expect(read(pathOf("squashed"), ".env")).toBe("precious");
});

const ended = { number: 7, claims: [], end: { how: "closed", at: 10, tidied: true } };

test.each([
  [{ job: ended }, "finished"],
  [{ job: ended, createdAt: 11 }, "unmerged"],
  [{ job: ended, personal: true }, "unmerged"],
  [{ job: ended, uncommitted: 1 }, "uncommitted"],
  [{ job: { number: 7, claims: [] } }, "in-progress"],
  [{ job: { number: 7, claims: [{}] }, commits: "merged" }, "in-progress"],
  [{ commits: "unknown" }, "base-unknown"],
  [{ folderGone: true }, "folder-gone"],
])("%j is judged %s", (findings, reason) => {
  const usual = { createdAt: 5, personal: false, folderGone: false, uncommitted: 0, commits: "unmerged" };
  expect(judge({ ...usual, ...findings })).toMatchObject({
    reason,
    remove: ["finished", "folder-gone"].includes(reason),
  });
});
