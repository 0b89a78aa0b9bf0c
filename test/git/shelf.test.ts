import { expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { shelve } from "../../src/git/shelf.ts";
import { createProject } from "./project.ts";

test("shelving deletes only the attempts that are both old and out of use", async () => {
  const { git, root, remote, run, commit } = await createProject();
  const [old, used, recent, latest] = [..."abcd"].map((name) => commit(root, { [name]: name }));
  const shelved = () =>
    run(remote, "for-each-ref", "--format=%(objectname)", "refs/ai-loop/attempts").split("\n").sort();
  await shelve(git, old, [], DAY);
  await shelve(git, used, [], DAY);
  await shelve(git, recent, [], 30 * DAY);
  expect(shelved()).toEqual([old, used, recent].sort());

  expect(await shelve(git, latest, [used], 32 * DAY)).toEqual({ state: "landed" });

  expect(shelved()).toEqual([used, recent, latest].sort());
});
