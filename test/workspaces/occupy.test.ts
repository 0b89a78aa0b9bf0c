import { EventEmitter, once } from "node:events";
import { expect, test } from "vitest";
import { evict, listOccupants, occupy, vacate } from "../../src/loop/workspaces/occupy.ts";
import { eventually } from "../cli/output.ts";
import { createProject } from "../git/project.ts";

test("agents share a workspace, keep a person out, and leave when they are asked to", async () => {
  const { git } = await createProject();
  const agents = [1, 2].map(() => occupy(git, "spike", "agent", (asked) => once(asked, "abort")));
  await eventually(() => listOccupants(git, "spike")).toHaveLength(2);

  await expect(occupy(git, "spike", "person", async () => {})).rejects.toMatchObject({
    code: "workspace-busy",
  });
  expect(await occupy(git, "other", "person", async () => "free")).toBe("free");
  await evict(git, "spike");

  await Promise.all(agents);
  expect(await listOccupants(git, "spike")).toEqual([]);
});

test("commands that come at once take turns, and each may call another", async () => {
  const { git } = await createProject();
  const steps: string[] = [];
  const command = () =>
    occupy(git, "spike", "command", async () => {
      steps.push("in");
      await occupy(git, "spike", "command", () => git.run(["version"]));
      steps.push("out");
    });

  await Promise.all([command(), command(), command()]);

  expect(steps.join()).toBe("in,out,in,out,in,out");
});

test("an agent may come in as soon as a person has vacated, though their command has yet to end", async () => {
  const { git } = await createProject();
  const door = new EventEmitter();
  const agent = once(door, "open").then(() => occupy(git, "spike", "agent", async () => "in"));

  await occupy(git, "spike", "person", async () => {
    await vacate();
    door.emit("open");
    expect(await agent).toBe("in");
  });
});
