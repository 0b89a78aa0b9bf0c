import { join } from "node:path";
import { expect } from "vitest";
import { read, writeFiles } from "../git/project.ts";
import { test } from "../world/world.ts";
import { errorOf, resultOf } from "./output.ts";

test("a snapshot is taken, listed, restored under another name and outlives rm, all with no token", async ({
  world,
}) => {
  const { stdout: path } = await world.cli(["loop", "worktree", "add", "spike", "--no-sandbox"]);
  const cli = (...args) => world.cli(["workspace", ...args], { env: { GH_TOKEN: undefined } });
  const json = async (...args) => resultOf(await cli(...args, "--json"));
  writeFiles(path, { "notes.txt": "first" });
  const { id } = await json("snapshot", "spike", "-m", "before\u001b[2J the rewrite");
  writeFiles(path, { "notes.txt": "second" });

  await json("restore", "spike", id.slice(-8), "--as", "retry");
  expect([read(join(world.worktreesDir, "retry"), "notes.txt"), read(path, "notes.txt")]).toEqual([
    "first",
    "second",
  ]);
  expect(errorOf(await cli("restore", id, "--as", "retry", "--json"))).toMatchObject({
    exitCode: 2,
    code: "workspace-taken",
  });
  expect((await cli("gc", "--dry-run")).stdout).toMatch(/^kept +spike +1 uncommitted file$/m);

  const removal = await json("rm", "spike");
  expect(await json("rm", "spike")).toEqual({ ...removal, changed: false });
  expect((await cli("snapshots", "spike")).stdout).toMatch(/ rm .*\n.* manual .*before \[2J the rewrite$/);
  world.configure({ installCommand: "mkdir node_modules && touch node_modules/x" });
  expect(await json("restore", "spike", "--no-sandbox")).toMatchObject({ restored: removal.snapshot });
  expect([read(path, "notes.txt"), read(path, "node_modules/x")]).toEqual(["second", ""]);
  world.configure({ installCommand: "echo offline; false" });
  await world.git("-C", path, "commit", "--allow-empty", "-m", "Move on");
  expect(await json("restore", id, "--no-sandbox")).toMatchObject({
    detachedFrom: "spike",
    installProblem: expect.stringContaining("offline"),
  });
  expect(read(path, "notes.txt")).toBe("first");
  expect(errorOf(await cli("rm", "nothing", "--json"))).toMatchObject({ code: "no-workspace" });
});
