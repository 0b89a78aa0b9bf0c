import { copyFileSync, mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { NO_USAGE } from "../../src/core/usage.ts";
import { openGitHub } from "../../src/github/github.ts";
import { enlist, openAccounts } from "../../src/loop/hub/enlist.ts";
import { localWorkforce } from "../../src/loop/hub/local-workforce.ts";
import { openLodging } from "../../src/loop/hub/lodging.ts";
import { changeList, LIST_FILE, readList } from "../../src/loop/hub/repository-list.ts";
import { test } from "./house.ts";

test("a list of format 1 opens whole, and additions at the same moment all stay", async ({
  house: { dataDir },
}) => {
  const path = join(dataDir, LIST_FILE);
  mkdirSync(dataDir);
  copyFileSync(new URL("../formats/repositories-1.json", import.meta.url), path);
  const stored = [{ name: "acme/api", trusted: true }, { name: "acme/Web.site" }];
  expect(readList(dataDir)).toEqual(stored);
  writeFileSync(`${path}.lock`, "");
  utimesSync(`${path}.lock`, 0, 0);
  await changeList(dataDir, "acme/absent", () => undefined);

  const added = [..."abcdefgh"].map((letter) => ({ name: `more/${letter}` }));
  await Promise.all(added.map((entry) => changeList(dataDir, entry.name, () => entry)));

  expect(readList(dataDir)).toEqual([...stored, ...added]);
});

test("a list that cannot be understood is named, and never overwritten", async ({ house: { dataDir } }) => {
  const path = join(dataDir, LIST_FILE);
  mkdirSync(dataDir);
  for (const [text, problem] of [
    ['{"version": 2}', "has the newer format 2"],
    ['{"version": 1, "repositories": [', "is not JSON"],
    ["null", "lacks its version"],
    ['{"version": 1, "repositories": [{"name": "acme/.."}]}', "cannot be understood at entry 1"],
    ['{"version": 1, "repositories": [{"name": "a/b", "trusted": "no"}]}', "cannot be understood at entry 1"],
  ]) {
    writeFileSync(path, text);
    await expect(changeList(dataDir, "a/b", () => ({ name: "a/b" }))).rejects.toThrow(`${path} ${problem}`);
    expect(readFileSync(path, "utf8")).toBe(text);
  }
});

test("only a repository that GitHub has is added, once, and keeps its trust", async ({
  world,
  house: { dataDir },
}) => {
  const add = (text, trusted?) => enlist({ dataDir, env: world.env }, text, trusted);

  await expect(add("owner/nothing")).rejects.toThrow("owner/nothing cannot be read");
  await expect(add("../..")).rejects.toThrow("does not name a repository");
  await expect(add("git.example.com/owner/project")).rejects.toThrow("is on git.example.com");
  await add(world.github.cloneUrl, true);
  await add("OWNER/Project");

  expect(readList(dataDir)).toEqual([{ name: "owner/project", trusted: true }]);
});

test("a guest gets no link out of its clone, none of the dashboard's secrets and no program", async ({
  world,
  house,
}) => {
  const { dataDir } = house;
  const reposDir = join(world.home, "repos");
  const secret = join(world.home, "secret");
  writeFileSync(secret, "made-up-secret");
  const push = async (config) => {
    writeFileSync(join(world.root, ".repo-ai.json"), JSON.stringify(config));
    await world.git("add", ".");
    await world.git("commit", "-m", "Change the settings");
    await world.git("push", world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`), "HEAD");
  };
  const links = {
    "CLAUDE.md": secret,
    "up.md": "../../../../secret",
    "via.md": "CLAUDE.md",
    "AGENTS.md": "./README.md",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(world.root, name));
  await push({ hooks: { merged: "true" } });
  const env = { ...world.env, REPO_AI_WEBHOOK_SECRET_FILE: secret, REDIS_URL: "made-up" };
  const premises = { dataDir, reposDir, env, accounts: openAccounts(dataDir), sandbox: true };
  const load = await openLodging({ name: world.github.repo }, premises, new AbortController().signal);

  const { loop, warnings } = await load();

  const texts = Object.keys(links).map((name) => readFileSync(join(loop.settingsDir, name), "utf8"));
  expect(texts).toEqual([secret, links["up.md"], "CLAUDE.md", "# project\n"]);
  expect(loop).toMatchObject({
    guest: true,
    config: { hooks: undefined, sandbox: { denyRead: [dataDir, reposDir, secret] } },
  });
  expect(loop.env).toEqual({ ...world.env, GH_REPO: world.github.repo });
  expect(warnings).toEqual([expect.stringMatching(/^`hooks`.*repos add owner\/project --trust$/)]);
  await push({ engine: world.agents.engine });
  await expect(load()).rejects.toMatchObject({ code: "not-trusted" });
});

test("a guest learns nothing of another private repository by naming its issue as a blocker", async ({
  world,
  house: { dataDir },
}) => {
  const repositories = [{ name: "secret", private: true }, { name: "library" }].map(
    world.github.addRepository,
  );
  for (const { owner } of [world.github, ...repositories]) owner.openIssue({ title: "Open" });
  world.github.configure({ private: true });
  const premises = {
    dataDir,
    reposDir: dataDir,
    env: world.env,
    accounts: openAccounts(dataDir),
    sandbox: true,
  };
  const blockers = ["#1", "owner/library#1", "owner/secret#1", "owner/secret#2"];
  const statesFor = async (trusted) => {
    const load = await openLodging(
      { name: world.github.repo, trusted },
      premises,
      new AbortController().signal,
    );
    const request = { issues: [], freshIssues: [], pulls: [], branches: [], blockers };
    const details = await (await load()).loop.github.readDetails(request);
    return blockers.map((reference) => details.blockers[reference]);
  };

  expect(await statesFor(false)).toEqual(["open", "open", "missing", "missing"]);
  expect(await statesFor(true)).toEqual(["open", "open", "open", "missing"]);
});

test("a guest that deletes its ledger gets no second day's budget", async ({ world, house }) => {
  const ran = [];
  const worker = {
    vet: async (result) => ({ result }),
    async run({ id, issue }) {
      ran.push(issue.number);
      const outcome = { kind: "stopped", reason: "question", detail: "Which?" };
      return { version: 1, task: id, number: issue.number, usage: { ...NO_USAGE, usd: 10_000 }, outcome };
    },
  };
  const workforce = { ...localWorkforce({ slots: 1, sandbox: true }), workerFor: async () => worker };
  const hub = await house.open({ sandbox: true, workforce });
  const first = world.ready();
  const tenant = await hub.add(world.github.repo);
  await world.until(() => world.github.issue(first).labels.includes("ai-blocked") && !world.ledger().lease);

  const origin = world.github.cloneUrl.replace("//", `//owner:${world.env.GH_TOKEN}@`);
  await world.git("push", origin, ":refs/ai-loop/ledger");
  const second = world.ready();
  tenant.wake();
  await world.until(
    () => ran.length > 1 || tenant.seen.plan.starts.some(({ task }) => task.issue.number === second),
  );

  expect(tenant.warnings).toEqual([expect.stringContaining("today's budget")]);
  await hub.close();
  expect(ran).toEqual([first]);
});

test("repositories on one token share one write pace, and an App has an account for each owner", async ({
  world,
  house,
}) => {
  const { github, env } = world;
  const accounts = openAccounts(house.dataDir);
  const open = (owner, name, more = env) =>
    openGitHub({
      repo: { owner, name },
      host: undefined,
      env: more,
      cacheDir: join(world.home, name),
      accounts,
    });
  const repositories = ["api", "web"].map((name) => house.addRepository(name));
  const issue = { kind: "create-issue" as const, title: "More", body: "", labels: [] };

  await Promise.all(
    ["api", "web"].map(async (name) => {
      const client = await open("owner", name);
      await client.readIndex({ releaseGate: false });
      await client.execute(Array(50).fill(issue), { until: client.now() + 20_000 });
    }),
  );

  const filed = repositories.flatMap((repository) => repository.issues()).length;
  expect(filed).toBeGreaterThan(60);
  expect(filed).toBeLessThanOrEqual(72);
  const app = { GITHUB_API_URL: github.apiUrl, GITHUB_APP_ID: "1", GITHUB_APP_PRIVATE_KEY: "made-up" };
  const [api, web, other] = await Promise.all([
    open("owner", "api", app),
    open("Owner", "web", app),
    open("acme", "x", app),
  ]);
  expect([api.account === web.account, api.account === other.account]).toEqual([true, false]);
});
