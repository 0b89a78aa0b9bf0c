import { expect } from "vitest";
import { done, writeFiles } from "../world/agents.ts";
import { test } from "../world/world.ts";
import { report } from "./stage.ts";

const MANIFEST = {
  ".repo-ai/components.yml":
    "components:\n  - { name: api, paths: [api] }\n  - { name: web, paths: [web] }\n  - { name: rest, paths: [.] }\n",
};
const SETTLED = { writes: [], jobs: [], starts: [] };
const nothing = (more = {}) => ({ outcome: "no-change", summary: "Nothing is wrong.", ...more });
const child = (id, dependsOn = []) => ({
  id,
  title: `Build the ${id}`,
  body: `Build the ${id}, with tests.\n\n## Done when\n\n- it works`,
  dependsOn,
  paths: [`src/${id}.js`],
});
const finding = (title, severity, more = {}) => ({
  title,
  severity,
  path: "api/a.js",
  detail: `Why: ${title}`,
  exploitable: false,
  ...more,
});

test("plan: a cycle goes back, one approval files the story, and its children are built in order", async ({
  world,
}) => {
  const { github, agents } = world;
  const plan = (...issues) => report("Two pieces.", { data: { issues } });
  agents.on("report-plan", plan(child("printer", ["parser"]), child("parser")));
  agents.once("report-plan", plan(child("printer", ["parser"]), child("parser", ["printer"])));
  const story = world.ready("Support the new format", { labels: ["route:plan", "p1"] });
  await world.settle();

  expect(world.tasks("report-plan")[1].prompt).toContain("cycle of dependencies: printer, parser");
  expect(world.comments(story)[0]).toMatch(/1\. Build the parser.*2\. Build the printer.*After: 1/s);
  github.stranger.comment(story, "/ai approve");
  await world.settle();
  expect(github.issues()).toHaveLength(1);

  github.writer.comment(story, "/ai approve");
  await world.settle();
  const [, parser, printer] = github.issues();
  expect(
    github
      .issues()
      .map(({ title }) => title)
      .slice(1),
  ).toEqual(["Build the parser", "Build the printer"]);
  expect(printer.body).toContain(`- #${parser.number}`);
  expect(printer.labels.sort()).toEqual(["ai-ready", "p1"]);
  expect(github.issue(story)).toMatchObject({ state: "open", labels: expect.arrayContaining(["ai-story"]) });
  expect(world.tasks("implement").map(({ issue }) => issue.number)).toEqual([parser.number]);

  for (const { number } of [parser, printer]) {
    github.owner.merge(world.pullsOf(number)[0].number);
    await world.settle();
  }
  expect(github.issue(story).state).toBe("closed");
  expect(await world.tick()).toMatchObject(SETTLED);
});

test("audit: one ranked report, and no issue twice, even after a second audit", async ({ world }) => {
  const { github, agents } = world;
  const audit = world.ready("Audit", { labels: ["route:audit"] });
  await world.settle();
  expect(world.comments(audit)).toEqual([expect.stringContaining("audit manifest --generate")]);

  const manifest = (...flags) => world.cli(["audit", "manifest", "--json", ...flags]);
  expect(JSON.parse((await manifest("--generate")).stdout).components).toMatchObject([
    { name: "root", files: 1 },
  ]);
  writeFiles(world.root, MANIFEST);
  expect(await manifest("--generate")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("--force"),
  });
  const hole = finding("Send ../ to read any file", "critical", { exploitable: true });
  agents.on("report-audit", ({ task }) =>
    report(`Read ${task.step.part}, which serves any file.`, { data: { findings: [hole] } }),
  );
  const findings = [
    finding("Slow start", "low"),
    finding("Lost update", "high"),
    finding("The lost update!", "low"),
    hole,
  ];
  agents.on("report-ranking", () => {
    expect(JSON.stringify(world.ledger()).includes("any file")).toBe(github.settings().private);
    return report("Mostly sound.", { data: { findings } });
  });
  await world.settle();

  const auditors = world.tasks("report-audit");
  expect(auditors.map(({ step }) => step.part).sort()).toEqual(["api", "rest", "seams", "tests", "web"]);
  expect(auditors.find(({ step }) => step.part === "rest").step.scope).toEqual({
    paths: ["."],
    except: ["api", "web"],
  });
  const suggested = () => github.issues().filter(({ labels }) => labels.includes("ai-suggested"));
  expect(suggested().map(({ title }) => title)).toEqual([
    "Review the security of api/a.js",
    "Lost update",
    "Slow start",
  ]);
  const reports = github.issue(audit).comments.filter(({ body }) => body.includes("Mostly sound."));
  expect(reports.map(({ body }) => body)).toEqual([
    expect.stringMatching(/1\. \*\*critical.*#2\n2\. \*\*high.*#3\n3\. \*\*low.*#4$/),
  ]);
  expect(JSON.stringify([github.issues(), world.ledger()])).not.toContain("any file");
  expect(auditors.find(({ step }) => step.part === "seams").prompt).toContain("Read api");
  expect((await world.cli(["logs", String(audit)])).stdout).toContain(hole.title);

  github.owner.close(4);
  findings.push(finding("Leaked handle", "medium"));
  github.configure({ private: true });
  world.ready("Audit again", { labels: ["route:audit"] });
  await world.settle();
  expect(world.tasks("report-ranking")[1].prompt).toContain("- slow start");
  expect(
    suggested()
      .map(({ title }) => title)
      .slice(3),
  ).toEqual([hole.title, "Leaked handle"]);
  expect(github.refs("refs/heads/")).toEqual(["refs/heads/main"]);
  expect(await world.tick()).toMatchObject(SETTLED);
});

test("swarm: owners work at once, the checks pass between waves, and features wait for a writer", async ({
  world,
}) => {
  const { github, agents } = world;
  writeFiles(world.root, MANIFEST);
  world.configure({
    checkCommand: "! test -f api/a.js -a -f web/w.js || test -f glue.js",
    maxCheckRetries: 1,
  });
  const arrived = new Set();
  agents.on("mend-component", async ({ task: { step }, write, read }) => {
    if (step.part.startsWith("2/")) return read("glue.js") && nothing({ data: { features: ["Add paging"] } });
    arrived.add(step.part);
    await world.until(() => arrived.size === 3);
    write(step.part === "1/api" ? { "api/a.js": "fixed" } : { "web/w.js": step.part });
    return done({ summary: `Mended ${step.part}.`, data: { features: [] } });
  });
  agents.on("integrate", ({ write }) => write({ "glue.js": "glue" }) ?? done({ summary: "Glued them." }));
  agents.on("extend-component", ({ task, write }) =>
    task.step.part === "1/api" ? (write({ "api/paging.js": "new" }) ?? done()) : nothing(),
  );
  const issue = world.ready("Clean up", { labels: ["route:swarm"] });
  await world.settle();

  expect(await world.status(issue)).toMatchObject({
    reason: "step-approval",
    detail: expect.stringMatching(
      /`rest`: Not done \(unpublishable\).*web\/w\.js.*Glued them.*wave 2.*- Add paging/s,
    ),
  });
  expect([github.pulls(), world.tasks("extend-component")]).toEqual([[], []]);

  // Another machine has only the ledger and the branch to go on from.
  const other = await world.addMachine({ checkCommand: "test -f glue.js" });
  writeFiles(other.root, MANIFEST);
  github.writer.comment(issue, "/ai approve");
  await other.settle();

  const [pull, ...more] = github.pulls();
  expect([pull.files.sort(), more]).toEqual([["api/a.js", "api/paging.js", "glue.js", "web/w.js"], []]);
  expect(github.file("web/w.js", pull.headSha)).toBe("1/web");
  expect(pull.body).toMatch(/Mended 1\/api.*features, wave 1.*ran the checks/s);
  expect(world.tasks("integrate")).toHaveLength(1);
  expect(world.tasks("review-code")).toHaveLength(1);

  github.owner.merge(pull.number);
  await world.settle();
  expect(world.worktrees()).toEqual([]);
});
