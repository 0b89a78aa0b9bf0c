import { expect } from "vitest";
import { changes, done } from "../world/agents.ts";
import { test } from "../world/world.ts";
import { commitFiles } from "./commit-files.ts";

const DAY = 24 * 60 * 60 * 1000;
/** The "image" is a PNG signature, the screen and the shots. It leaves a process behind, as a display server would. */
const CAPTURE = String.raw`sleep 600 & { printf '\211PNG\r\n\032\n'; cat ui/screen.txt; echo " $SHOTS"; } > "$SHOT_DIR/main.png"`;
const previews = [{ name: "app", paths: ["ui"], capture: CAPTURE }];

const galleries = (world) => world.git("ls-remote", "origin", "refs/ai-loop/evidence/*");

async function linkedImage(world, pull, side) {
  const [, gallery] = /blob\/(\w+)\//.exec(world.comments(pull)[0]);
  expect(await galleries(world)).toContain(gallery);
  return (await world.git("show", `${gallery}:1-${side}.png`)).slice(8);
}

test("evidence follows a fix round, is disowned after a person's push, and ages out", async ({ world }) => {
  await commitFiles(world, { "ui/screen.txt": "old" });
  world.configure({ checkCommand: "true", previews });
  const remote = world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`);
  const [stale, recent] = [91, 89].map((days) => `${world.github.clock.now() - days * DAY}-0123abcd`);
  await world.git("push", remote, ...[stale, recent].map((name) => `HEAD:refs/ai-loop/evidence/${name}`));
  world.agents.on("implement", ({ write }) => {
    write({ "ui/screen.txt": "new" });
    return done({ shots: [{ route: "/cart" }] });
  });
  world.agents.once("review-code", changes({ message: "Newer, please." }));
  world.agents.on("fix", ({ write }) => write({ "ui/screen.txt": "newer" }) ?? done());

  const { pull } = await world.reviewedPull();

  const { headSha } = world.github.pull(pull);
  expect(world.comments(pull)[0]).toContain(`Evidence for ${headSha}\n\n- \`checkCommand\` passed`);
  expect(await linkedImage(world, pull, "before")).toBe('old [{"route":"/cart"}]');
  expect(await linkedImage(world, pull, "after")).toBe('newer [{"route":"/cart"}]');
  expect(await galleries(world)).toContain(recent);
  expect(await galleries(world)).not.toContain(stale);

  world.github.writer.push(pull, { "ui/screen.txt": "by hand" });
  await world.settle();

  expect(world.comments(pull)[0]).toContain(
    `Evidence for ${headSha}\n\nThe branch has moved on to ${world.github.pull(pull).headSha}.`,
  );
  expect(world.tasks("review").at(-1).prompt).toContain(`the earlier commit ${headSha}`);
});

test("work that a person hands back is captured too", async ({ world }) => {
  await commitFiles(world, { "ui/screen.txt": "old" });
  world.configure({ previews });
  const { issue, pull } = await world.reviewedPull();
  expect(await galleries(world)).toBe("");

  world.agents.runs[0].write({ "ui/screen.txt": "mine" });
  expect(await world.cli(["workspace", "hand-back", String(issue), "--no-sandbox"])).toMatchObject({
    exitCode: 0,
  });
  await world.settle();

  expect(await linkedImage(world, pull, "after")).toBe('mine [{"route":"/"}]');
});

test("a capture that fails or never ends is noted, and blocks nothing", async ({ world }) => {
  world.configure({
    previews: [
      { name: "deaf", paths: ["src"], start: "sleep 600", capture: "true", timeoutMinutes: 0.01 },
      { name: "endless", paths: ["src"], capture: "sleep 600", timeoutMinutes: 0.01 },
      { name: "broken", paths: ["src"], capture: "echo 'Error: no display'; exit 4" },
      { name: "text", paths: ["src"], capture: 'echo text > "$SHOT_DIR/a.png"' },
    ],
  });
  world.passCi();

  const { issue, pull } = await world.reviewedPull();

  const [comment] = world.comments(pull);
  expect(comment).toContain("deaf, after: nothing listened on port $PORT in 0.01 minutes");
  expect(comment).toContain("endless, after: not done in 0.01 minutes");
  expect(comment).toContain("broken, after: the command ended with code 4: Error: no display");
  expect(comment).toContain("text: a is not a PNG file");
  expect(world.github.pull(pull).labels).toContain("merge-ready");
  expect(await world.cli(["preview", String(issue), "--no-sandbox"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Nothing is served: nothing listened on port $PORT"),
  });
});
