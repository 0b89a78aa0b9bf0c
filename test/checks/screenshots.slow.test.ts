import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { needsProgram } from "../support/programs.ts";
import { done, pass, writeFiles } from "../world/agents.ts";
import { test } from "../world/world.ts";

const SERVER = `require("node:http").createServer((_, response) =>
  response.setHeader("content-type", "text/html").end(require("node:fs").readFileSync("web/index.html")),
).listen(process.env.PORT);`;
const page = (word) => `<h1>Shop</h1><button onclick="this.after(' ${word}')">Buy</button>`;

test("a screenshot reaches the reviewers and the pull request, and the work can be seen by hand", {
  timeout: 180_000,
}, async ({ world, skip }) => {
  needsProgram({ skip }, "chromium", "Install Chromium.");
  writeFiles(world.root, { "web/server.cjs": SERVER, "web/index.html": page("Error") });
  await world.git("add", "web");
  await world.git("commit", "-m", "Add the shop");
  const remote = world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`);
  await world.git("push", remote, "HEAD");
  world.configure({
    checkCommand: "true",
    previews: [{ name: "shop", paths: ["web"], start: "node web/server.cjs" }],
  });
  const shots = [
    { route: "/", title: "Bought", steps: [{ action: "click", target: "text=Buy" }] },
    { route: "file:///index.html" },
  ];
  world.agents.on("implement", ({ write }) => {
    write({ "web/index.html": page("Thank you") });
    return done({ shots });
  });
  const seen = [];
  world.agents.on("review", ({ task }) => {
    seen.push(readFileSync(/after (\S+\.png)/.exec(task.prompt)[1]));
    return pass();
  });

  const { issue, pull } = await world.reviewedPull();

  const [comment] = world.comments(pull);
  expect(comment).toContain(`Evidence for ${world.github.pull(pull).headSha}\n\n- \`checkCommand\` passed`);
  expect(comment).toContain("the route is not a path on the app");
  const [, gallery] = /blob\/(\w+)\/1-after\.png/.exec(comment);
  expect(await world.git("ls-remote", "origin", "refs/ai-loop/evidence/*")).toContain(gallery);
  expect(await world.git("diff", "--name-only", "HEAD", world.github.pull(pull).headSha)).toBe(
    "web/index.html",
  );
  expect(seen.map((png) => png.readUInt32BE(16))).toEqual([1280, 1280]);

  // These two are sandboxed.
  const out = join(world.home, "shots");
  const shot = await world.cli(["shot", String(pull), "--out", out]);
  expect(shot).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("1-after.png") });
  expect(readFileSync(join(out, "1-after.png"))).not.toEqual(readFileSync(join(out, "1-before.png")));

  const preview = world.cli(["preview", String(issue), "--json"]);
  const { url } = JSON.parse((await once(preview.stdout, "data"))[0]);
  const pages = await Promise.all([1, 2, 3].map(async () => (await fetch(url)).text()));
  expect(pages).toEqual(Array(3).fill(page("Thank you")));
  preview.kill("SIGINT");
  expect((await preview).exitCode).toBe(0);
});
