import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect } from "vitest";
import { serve } from "../agents/machine.ts";
import { needsProgram } from "../support/programs.ts";
import { test } from "../world/world.ts";
import { commitFiles } from "./commit-files.ts";

const SERVER = `require("node:http").createServer((_, response) =>
  response.setHeader("content-type", "text/html").end(require("node:fs").readFileSync("web/index.html")),
).listen(process.env.PORT);`;
const page = (word) => `<h1>Shop</h1><button onclick="this.after(' ${word}')">Buy</button>`;

const AGENT = fileURLToPath(new URL("shop-agent.mjs", import.meta.url));

test("in the sandbox, a screenshot reaches the reviewers and the pull request, and the work can be seen by hand", {
  timeout: 300_000,
}, async ({ world, skip }) => {
  needsProgram({ skip }, "chromium", "Install Chromium.");
  if (process.platform === "linux") needsProgram({ skip }, "bwrap", "Install bubblewrap.");
  const [allowed, forbidden] = await Promise.all([serve(), serve()]);
  const work = `${page("Thank you")}<img hidden src="${allowed.url}"><img hidden src="${forbidden.url}">`;
  await commitFiles(world, { "web/server.cjs": SERVER, "web/index.html": page("Error") });
  world.configure({
    engine: { kind: "command", command: [process.execPath, AGENT] },
    sandbox: { allowDomains: [allowed.host] },
    checks: [{ name: "thanks", run: "grep -q Thank web/index.html" }],
    previews: [{ name: "shop", paths: ["web"], start: "node web/server.cjs" }],
  });
  const shots = [
    { route: "/", title: "Bought", steps: [{ action: "click", target: "text=Buy" }] },
    { route: "file:///index.html" },
  ];

  const issue = world.ready("Thank the buyer", { body: JSON.stringify({ page: work, shots }) });
  await world.settle({ sandbox: true });

  const [{ number: pull, headSha, body }] = world.pullsOf(issue);
  expect(body).toContain("The launcher said failed, then passed.");
  const [comment] = world.comments(pull);
  expect(comment).toContain(`Evidence for ${headSha}\n\n- \`thanks\` passed`);
  expect(comment).toContain("the route is not a path on the app");
  const [, gallery] = /blob\/(\w+)\/1-after\.png\?raw=true/.exec(comment);
  expect(await world.git("ls-remote", "origin", "refs/ai-loop/evidence/*")).toContain(gallery);
  expect(await world.git("diff", "--name-only", "HEAD", headSha)).toBe("web/index.html");
  const linked = (file) =>
    execa("git", ["show", `${gallery}:${file}`], { cwd: world.root, encoding: "buffer" });
  const [before, after] = await Promise.all(
    ["1-before.png", "1-after.png"].map(async (file) => Buffer.from((await linked(file)).stdout)),
  );
  expect([after.readUInt32BE(16), after.readUInt32BE(20)]).toEqual([1280, 800]);
  expect(after.equals(before)).toBe(false);
  const hash = createHash("sha256").update(after).digest("hex");
  expect(JSON.stringify(world.github.pull(pull))).toContain(hash);
  expect([allowed.requests.length, forbidden.requests.length]).toEqual([1, 0]);

  const out = join(world.home, "shots");
  const shot = await world.cli(["shot", String(pull), "--out", out]);
  expect(shot).toMatchObject({ exitCode: 3, stdout: expect.stringContaining(join(out, "1-after.png")) });
  expect(readFileSync(join(out, "1-after.png")).equals(readFileSync(join(out, "1-before.png")))).toBe(false);

  const preview = world.cli(["preview", String(issue), "--json"]);
  const { url } = JSON.parse((await once(preview.stdout, "data"))[0]);
  const pages = await Promise.all([1, 2, 3].map(async () => (await fetch(url)).text()));
  expect(pages).toEqual([work, work, work]);
  preview.kill("SIGINT");
  expect((await preview).exitCode).toBe(0);
});
