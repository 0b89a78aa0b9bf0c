import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { publint } from "publint";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startLocalGitHub } from "../local-github/start.ts";
import { claudeEnvironment } from "../support/claude.ts";
import { copySource } from "../support/copy-source.ts";
import { npmEnvironment } from "../support/npm.ts";
import { needsProgram } from "../support/programs.ts";
import { bash, inOrder, startScriptedModel } from "../support/scripted-model.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "repo-ai-package-")));
const source = join(folder, "source");
const STALE_CHUNK = "dist/chunk-STALE.js";
const specs = { "npm pack": "", "a git URL": `git+${pathToFileURL(source)}` };
let packed: string[];

async function newUser(modelUrl = "") {
  const home = mkdtempSync(join(folder, "home-"));
  writeFileSync(join(home, ".gitconfig"), "[user]\n\tname = owner\n\temail = owner@example.com\n");
  const env = {
    ...(await claudeEnvironment({ home, modelUrl })),
    ...(await npmEnvironment()),
    GIT_CONFIG_NOSYSTEM: "1",
  };
  return { home, exec: execa({ cwd: home, env, extendEnv: false, stdin: "ignore" }) };
}

beforeAll(async () => {
  await copySource(source);
  const exec = (await newUser()).exec({ cwd: source });
  await exec({ shell: true })("git init --quiet && git add --all && git commit --quiet --message Source");
  mkdirSync(join(source, "dist"));
  writeFileSync(join(source, STALE_CHUNK), "");
  await exec`npm ci --ignore-scripts`;
  const [{ filename, files }] = JSON.parse((await exec`npm pack --json --pack-destination ${folder}`).stdout);
  specs["npm pack"] = join(folder, filename);
  packed = files.map(({ path }) => path);
  // Nothing that is installed may lean on the checkout.
  for (const built of ["node_modules", "dist"]) rmSync(join(source, built), { recursive: true });
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

const implement = inOrder(
  { tools: [bash("echo hello > hello.js")] },
  { answer: { outcome: "done", summary: "Said hello." } },
);
const review = inOrder({ answer: { verdict: "pass", summary: "Looks right.", findings: [] } });

test.for([
  { from: "npm pack", by: "npm i -g" },
  { from: "npm pack", by: "npx" },
  { from: "a git URL", by: "npm i -g" },
  { from: "a git URL", by: "npx" },
])("installed from $from by $by, it takes an issue to merge-ready", async ({ from, by }, context) => {
  needsProgram(context, "rg", "The sandbox needs ripgrep, and on Linux bubblewrap and socat.");
  const model = await startScriptedModel((said) => (said.role === "implement" ? implement : review)(said));
  const github = await startLocalGitHub({ files: { ".repo-ai.json": '{"ci": "none"}' } });
  onTestFinished(async () => void (await Promise.all([model.close(), github.close()])));
  const { home, exec } = await newUser(model.url);
  await exec`git clone --quiet ${github.cloneUrl} project`;
  github.owner.openIssue({ title: "Say hello", body: "Please.", labels: ["ai-ready"] });

  if (by === "npm i -g") await exec`npm install --global --prefix ${join(home, "global")} ${specs[from]}`;
  const command =
    by === "npx"
      ? ["npx", "--yes", `--package=${specs[from]}`, "repo-ai"]
      : [join(home, "global/bin/repo-ai")];
  const env = { GH_TOKEN: github.tokens.owner, GITHUB_API_URL: github.apiUrl };
  const { all } = await exec({ cwd: join(home, "project"), env, all: true })`${command} run --until-idle`;

  expect(github.pulls(), all).toMatchObject([{ files: ["hello.js"], labels: ["merge-ready"] }]);
  expect(model.requests[0]?.prompt).toContain("# Implement an issue");
  expect(github.problems).toEqual([]);
});

test("the package holds every skill, route, workflow and schema", () => {
  const shipped = ["skills", "routes", "workflows", "schema", ".claude-plugin"].flatMap((name) =>
    readdirSync(join(source, name), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.\w+$/.test(path))
      .map((path) => `${name}/${path}`),
  );

  expect(packed).toEqual(expect.arrayContaining([...shipped, "LICENSE"]));
});

test("the package holds no test code, sources or stale chunks", async () => {
  const own = packed.filter((path) => !path.startsWith("node_modules/"));
  const { stdout: code } = await execa`tar -xzOf ${specs["npm pack"]} package/dist`;

  expect(own.filter((path) => /^(test|bench|src|scripts)\/|\.test\.|\.ts$/.test(path))).toEqual([]);
  expect(packed).not.toContain(STALE_CHUNK);
  // esbuild heads each module with its path.
  expect(code).toMatch(/^\/\/ src\/core\/tick\.ts$/m);
  expect(code.match(/^\/\/ (test|bench|node_modules\/(vitest|nock))\/.*/gm)).toBeNull();
});

test("every bundled library's licence is in the package", async () => {
  const read = async (path: string) => (await execa`tar -xzOf ${specs["npm pack"]} package/${path}`).stdout;
  const [code, notices] = await Promise.all([read("dist"), read("dist/THIRD-PARTY-LICENSES.txt")]);
  const bundled = new Set(
    [...code.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(([, name]) => name),
  );

  expect(bundled).toContain("@octokit/rest");
  expect([...bundled].filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
});

test("publint has nothing to say", async () => {
  const tarball = new Uint8Array(readFileSync(specs["npm pack"])).buffer;

  const { messages } = await publint({ pack: { tarball }, strict: true });

  // playwright-core carries pages for browsers, which publint takes for Node's modules.
  expect(messages.filter(({ args }) => !args.actualFilePath?.startsWith("/node_modules/"))).toEqual([]);
});
