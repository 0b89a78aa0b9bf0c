import { expect, test } from "vitest";
import { readRole } from "../../src/agents/role.ts";
import { chooseRoute } from "../../src/core/routes/choose.ts";
import { SHIPPED } from "../../src/core/routes/shipped.generated.js";
import { parseConfig } from "../../src/loop/config/parse-config.ts";
import { renderMistake } from "../../src/loop/routes/mistake.ts";
import { parseCatalogue } from "../../src/loop/routes/parse-catalogue.ts";
import { boundResult } from "../../src/loop/task/bound-result.ts";
import { documentedFiles } from "./stage.ts";

function parse(files) {
  const sources = Object.keys(files).map((file) => {
    const [, what, name] = /(roles|routes)\/([^.]+)/.exec(file);
    return { what, name, file };
  });
  return parseCatalogue(sources, (file) => files[file], SHIPPED);
}

const route = (steps) => `description: D.\nsteps:\n${steps}\n`;
const role = (settings) => `---\ndescription: D.\n${settings}\n---\nDo it.\n`;

test.each([
  ["routes/a.yml", "", 'line 1: the file lacks "description"'],
  ["routes/a.yml", route("  - id: a\n    rol: implement"), 'line 4: "rol" is not a setting'],
  ["routes/a.yml", route("  - id: a\n\trole: implement"), "line 4: Tabs"],
  ["routes/a.yml", route("  - id: a"), "line 3: the step a says nothing to do"],
  ["routes/a.yml", route("  - id: a\n    role: review-code"), "line 4: review-code is a reviewer"],
  ["routes/a.yml", route("  - id: a\n    approve: See #12"), "line 4: the text is cut short"],
  ["routes/a.yml", route("  - id: a\n    action: comment"), "line 4: there is nothing to post yet"],
  [
    "routes/a.yml",
    route("  - {id: a, approve: A}\n  - {id: a, approve: B}"),
    "line 4: the id a is used twice",
  ],
  [
    "routes/a.yml",
    route("  - id: a\n    role: reproduce\n    expect: failing-test"),
    "line 5: the next builder",
  ],
  [
    "routes/a.yml",
    route("  - id: a\n    parallel:\n      - {id: b, role: implement}"),
    "line 5: implement is a builder",
  ],
  [
    "routes/a.yml",
    route("  - {id: a, approve: A}\nwhen:\n  types: [bugs]"),
    'line 5: an entry of "types" has an unknown value',
  ],
  ["routes/a.yml", route("  - {id: a, approve: A, each: component}"), "line 3: no role would take"],
  ["routes/a.yml", route("  - {id: a, role: implement, waves: 2}"), "line 3: only builders work in waves"],
  ["routes/a.yml", route("  - {id: a, action: story}"), "line 3: story has no data to act on"],
  ["routes/a.yml", route("  - {id: a, approve: A, if: a.b}"), "line 3: the condition names no earlier step"],
  [
    "routes/a.yml",
    route("  - {id: a, role: report-plan}\n  - {id: b, approve: B, if: a.isues}"),
    'line 4: the step a hands on no "isues"',
  ],
  ["routes/a.yml", route("  - {id: a, approve: A, confidential: true}"), "line 3: only an agent's hand-off"],
  ["routes/a.yml.txt", "", "line 1: the file has the wrong ending"],
  ["routes/My Route.yml", "", "line 1: the file's name is not valid"],
  ["roles/a.md", "Do it.", "line 1: the settings are missing"],
  ["roles/a.md", "---\ndescription: D.\n---\n", "line 3: the instructions have 0 characters"],
  ["roles/auditor.md", role("tools: [read]"), 'line 3: auditor is a builder, and lacks "edit"'],
  ["roles/report-a.md", role("tools: [read, edit]"), "line 3: report-a is a reporter, and cannot edit"],
  ["roles/report-a.md", role("returns: {type: object, requird: [a]}"), 'line 3: "returns" is not valid'],
  [
    "roles/review-a.md",
    role("paths: [“db”]"),
    'line 3: "“db”" holds an invisible character or a curly quote',
  ],
])("%s: %j is refused at %s", async (file, text, expected) => {
  expect((await parse({ [file]: text })).mistakes.map(renderMistake)).toEqual([
    expect.stringContaining(`${file}, ${expected}`),
  ]);
});

test("line endings change nothing", async () => {
  const files = documentedFiles();
  const windows = Object.entries(files).map(([file, text]) => [file, text.replaceAll("\n", "\r\n")]);
  expect(await parse(Object.fromEntries(windows))).toEqual({ ...(await parse(files)), mistakes: [] });
});

test.each([
  [[], "change"],
  [["bug"], "bugfix"],
  [["bug", "research"], "research"],
  [["bug", "research", "security"], "security"],
  [["route: docs", "security"], "docs"],
  [["route:docs", "route:bugfix"], "bugfix, docs"],
])("the labels %j choose %s", (labels, name) => {
  expect(chooseRoute(undefined, { labels }).name).toBe(name);
});

test("an overridden role is told its own text, and has only its own tools", async () => {
  const { catalogue } = await parse({ "roles/implement.md": role("tools: [read, edit]") });
  const terms = readRole({ role: "implement", contract: catalogue.roles.implement });
  expect(terms).toMatchObject({
    instructions: expect.stringMatching(/^Do it/),
    may: { edit: true, shell: false },
  });
  expect(terms.skill).toBeUndefined();
});

test("the config may name a repository's own role, and no unknown one", () => {
  const text = '{"env": {"report-impact": ["A"]}}';
  expect(parseConfig(text, ["report-impact"]).env).toEqual({ "report-impact": ["A"] });
  expect(() => parseConfig(text)).toThrow('"env.report-impact" names no role');
});

test("a hand-off is scanned at every depth, and bounded", async () => {
  const secret = "made-up-secret-0123456789";
  const bounded = async (more) => {
    const handoff = { summary: "S", decisions: [], risks: [], evidence: [], ...more };
    const result = { version: 1, task: "t", number: 1, usage: {}, outcome: { kind: "reported", handoff } };
    return (await boundResult(result, [secret])).outcome;
  };
  const outcome = await bounded({
    risks: Array(99).fill(secret + "x".repeat(900)),
    data: { [secret]: [{ a: secret }] },
  });
  expect(JSON.stringify(outcome)).not.toContain(secret);
  expect(JSON.stringify(outcome).length).toBeLessThan(6000);
  expect(await bounded({ data: { a: "x".repeat(40_000) } })).toMatchObject({ kind: "failed" });
});
