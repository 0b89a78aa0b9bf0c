import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { HOUR, MINUTE, SECOND } from "../../src/core/time.ts";
import { changeList } from "../../src/loop/hub/repository-list.ts";
import { measureIdle } from "../../test/hub/idle.ts";
import { claudeEnvironment } from "../../test/support/claude.ts";
import { startScriptedModel } from "../../test/support/scripted-model.ts";
import { startMachine } from "../../test/world/machine.ts";
import { seedBoard } from "../board.ts";
import { renderSample, sample, time, until } from "../measure.ts";
import { LATENCY, onStage } from "../stage.ts";
import { untilIdle } from "./idle.ts";

const ISSUES_EACH = 20;

/** The queue waits behind the one pull request that waits for a person. */
const CONFIG = { maxAwaitingHuman: 1, engine: { kind: "command", command: ["true"] } };

export function manyRepositories(report, { full, seed }) {
  const count = full ? 50 : 5;
  report.heading(
    `an idle dashboard: ${count} repositories with ${count * ISSUES_EACH} issues and ${count} pull requests`,
  );
  return onStage({}, async (stage) => {
    const { github, machine, folder } = stage;
    const dataDir = join(folder, "data");
    for (let index = 0; index < count; index++) {
      const name = `project-${index}`;
      const one = {
        ...github,
        ...github.addRepository({ name, files: { ".repo-ai.json": JSON.stringify(CONFIG) } }),
      };
      const board = { pulls: 1, ready: ISSUES_EACH - 1, worktrees: 0, allReviewed: true, seed: seed + index };
      await seedBoard({ github: one, machine: await startMachine(join(folder, name), one, CONFIG) }, board);
      await changeList(dataDir, one.repo, () => ({ name: one.repo }));
    }

    const idle = await measureIdle({ github, env: machine.env, dataDir, repositories: count, span: HOUR });
    const most = 12 * count;
    const figure = `${idle.charged} of ${idle.requests} (${idle.points} points)`;
    report.check(
      "charged requests in an hour",
      figure,
      `at most ${most}`,
      idle.charged <= most && idle.running === count,
    );
    const isInside = idle.busiestMinute < 900 && idle.refused === 0;
    report.check("REST requests in the busiest minute", `${idle.busiestMinute}`, "under 900", isInside);
    report.check("writes and pushes", `${idle.writes}`, "none", idle.writes === 0);

    const megabytes = await besideDashboard(
      machine,
      ["--data", dataDir, "--no-sandbox"],
      folder,
      async (scrape) => {
        let peak = 0;
        let end = Infinity;
        while (performance.now() < end) {
          const metrics = await scrape();
          peak = Math.max(peak, Number(/^repo_ai_resident_memory_bytes (\d+)/m.exec(metrics)[1]));
          if (metrics.includes(`repo_ai_repositories{state="running"} ${count}\n`))
            end = Math.min(end, performance.now() + (full ? 2 * MINUTE : 5 * SECOND));
          await sleep(SECOND / 4);
        }
        return peak / 2 ** 20;
      },
    );
    report.check("peak memory", `${megabytes.toFixed(0)} MB`, "under 300 MB", megabytes < 300);
  });
}

export function webhookToAgent(report, { full }) {
  report.heading("label to agent start by webhook: sandbox on, Claude Code's first model request");
  return onStage({}, async ({ github, machine }) => {
    let onRequest;
    const model = await startScriptedModel(() => {
      onRequest();
      return { answer: { outcome: "question", summary: "Which one?" } };
    });
    Object.assign(machine.env, await claudeEnvironment({ home: machine.home, modelUrl: model.url }));
    machine.env.REPO_AI_WEBHOOK_SECRET = "made-up-webhook-secret";
    github.setLatency(LATENCY);
    const times = await besideDashboard(machine, [], machine.root, (_, url) => {
      github.addWebhook(`${url}/webhooks/github`, machine.env.REPO_AI_WEBHOOK_SECRET);
      return sample(full ? 8 : 2, async () => {
        await untilIdle(github);
        const issue = github.owner.openIssue({
          title: "Add a greeting",
          body: "Please.",
          labels: ["ai-ready"],
        });
        const elapsed = await time(() => new Promise((resolve) => (onRequest = resolve)));
        await until(github, () => github.issue(issue).labels.includes("ai-blocked"));
        return elapsed;
      });
    }).finally(model.close);
    report.check("median", renderSample(times), "under 2 s", times.median < 2 * SECOND);
  });
}

export function issueCost(report, { full }) {
  const count = full ? 5 : 1;
  report.heading(
    "what a clean issue costs a dashboard's account, from its label until a person has merged it",
  );
  return onStage({}, ({ github, machine, instantEngine }) => {
    machine.configure({ engine: instantEngine });
    github.on("pull-head", ({ sha }) => github.reportJob(sha, { name: "test", conclusion: "success" }));
    const pull = () => github.pulls().find(({ state }) => state === "open");
    const oneIssue = async () => {
      const issue = github.owner.openIssue({
        title: "Add a greeting",
        body: "Please.",
        labels: ["ai-ready"],
      });
      await until(github, () => pull()?.labels.includes("merge-ready"));
      await untilIdle(github);
      github.owner.merge(pull().number);
      await until(github, () => !github.issue(issue).labels.includes("ai-wip"));
      await untilIdle(github);
    };
    const countPosts = () =>
      [...github.issues(), ...github.pulls()].flatMap(({ comments, reviews = [] }) => [
        ...comments,
        ...reviews,
      ]).length + github.pulls().length;

    return besideDashboard(machine, ["--no-sandbox"], machine.root, async () => {
      // The first also creates the labels.
      await oneIssue();
      const [logged, posted] = [github.log.length, countPosts()];
      for (let left = count; left > 0; left--) await oneIssue();
      const mean = (kind, amountOf) =>
        github.log
          .slice(logged)
          .reduce((sum, request) => sum + (request.kind === kind ? Number(amountOf(request)) : 0), 0) / count;
      report.note("pull requests, reviews and comments", `${(countPosts() - posted) / count}`);
      report.note("GraphQL points", `${mean("graphql", ({ points }) => points)}`);
      report.note("write requests", `${mean("graphql", ({ write }) => write)}`);
      report.note("charged REST requests", `${mean("rest", ({ points }) => points)}`);
      report.note("pushes", `${mean("git", ({ write }) => write)}`);
    });
  });
}

/** Runs `work` beside `repo-ai dashboard`, with a function that reads its metrics, and its address. */
async function besideDashboard(machine, flags, cwd, work) {
  const token = "made-up-dashboard-token";
  const env = { REPO_AI_DASHBOARD_TOKEN: token };
  const dashboard = machine.cli(["dashboard", "--port", "0", "--json", ...flags], { cwd, env });
  const died = dashboard.then(({ stderr }) => Promise.reject(new Error(`The dashboard ended: ${stderr}`)));
  try {
    const [line] = await Promise.race([once(createInterface(dashboard.stdout), "line"), died]);
    const { url } = JSON.parse(line);
    const scrape = async () =>
      (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
    return await Promise.race([work(scrape, url), died]);
  } finally {
    dashboard.kill("SIGINT");
    await died.catch(() => {});
  }
}
