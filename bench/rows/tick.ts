import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tick } from "../../src/core/tick.ts";
import { MINUTE } from "../../src/core/time.ts";
import { baselineCalls, hasGh, runBaseline } from "../baseline.ts";
import { seedBoard } from "../board.ts";
import {
  bareNode,
  countRequests,
  renderRatio,
  renderRequests,
  renderSample,
  sample,
  time,
} from "../measure.ts";
import { LATENCY, onStage } from "../stage.ts";

export const SMALL = { pulls: 6, ready: 20 };
export const LARGE = { pulls: 100, ready: 1000 };

export function onBoard(shape, seed, work) {
  return onStage({ secondaryLimits: false }, async (stage) => {
    const board = await seedBoard(stage, { ...shape, seed });
    stage.github.setLatency(LATENCY);
    return work({ ...stage, board });
  });
}

/** Times `loop tick` in new processes. The requests are those of the run that made the most. */
async function timeTicks(stage, count, prepare = (_) => {}) {
  const { github, cli } = stage;
  const counts = [];
  const times = await sample(count, async (index) => {
    prepare(index);
    github.setQuota("owner", "graphql", 5000);
    let elapsed;
    counts.push(
      await countRequests(github, async () => (elapsed = await time(() => cli(["loop", "tick", "--json"])))),
    );
    return elapsed;
  });
  return { times, requests: counts.toSorted((a, b) => b.api - a.api)[0] };
}

const dropCache = ({ machine }) =>
  rmSync(join(machine.root, ".git", "repo-ai"), { recursive: true, force: true });

async function peakMegabytes(stage) {
  const probe = join(stage.folder, "peak.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');
  dropCache(stage);
  stage.github.setQuota("owner", "graphql", 5000);
  const { stderr } = await stage.cli(["loop", "tick", "--json"], {
    env: { NODE_OPTIONS: `--require ${probe}` },
  });
  return Number(stderr) / 1024;
}

async function compareWithGh(stage, count, ours, least, report) {
  if (!(await hasGh())) return report.note("gh baseline", "not measured: gh is not installed");
  const calls = baselineCalls(stage.github.repo, stage.board.pulls);
  let theirs;
  const { api } = await countRequests(stage.github, async () => {
    theirs = await sample(count, () => time(() => runBaseline(stage, calls)));
  });
  report.note(
    "gh baseline",
    `${renderSample(theirs)}; ${calls.length} calls, ${Math.round(api / count)} API requests`,
  );
  const ratio = theirs.median / ours.median;
  report.check("faster than gh", renderRatio(ratio), `at least ${least}×`, ratio >= least);
}

export function smallTick(report, { seed }) {
  report.heading("loop tick, warm cache: 6 pull requests and 20 ready issues");
  return onBoard(SMALL, seed, async (stage) => {
    await timeTicks(stage, 2);
    const { times, requests } = await timeTicks(stage, 9);
    const floor = (await sample(9, () => bareNode(stage.machine))).median + 3 * LATENCY;
    report.note("time", renderSample(times));
    report.check("requests", renderRequests(requests), "at most 4", requests.api <= 4);
    report.check(
      "over the floor",
      `${renderRatio(times.median / floor)} of ${floor.toFixed(0)} ms`,
      "at most 2×",
      times.median <= 2 * floor,
    );
    await compareWithGh(stage, 3, times, 15, report);
  });
}

export async function largeTick(report, { seed, full }) {
  const cold = (stage, count) => timeTicks(stage, count, () => dropCache(stage));

  report.heading("loop tick, no cache: 100 pull requests and 1,000 ready issues");
  const large = await onBoard(LARGE, seed, async (stage) => {
    const { github, board } = stage;
    const measured = { ...(await cold(stage, 5)), megabytes: await peakMegabytes(stage) };
    report.note("time", `${renderSample(measured.times)}; ${measured.megabytes.toFixed(0)} MB`);
    report.check("requests", renderRequests(measured.requests), "at most 30", measured.requests.api <= 30);
    if (full) await compareWithGh(stage, 1, measured.times, 50, report);

    report.heading("the same board, after one pull request changes");
    await timeTicks(stage, 1);
    const { times, requests } = await timeTicks(stage, 5, (index) => {
      github.writer.comment(board.pulls[index].number, "Looks fine so far.");
      github.clock.advance(MINUTE / 6);
    });
    report.note("time", renderSample(times));
    report.check("requests", renderRequests(requests), "at most 4", requests.api <= 4);
    return measured;
  });
  if (!full) return;

  report.heading("the same board among 50,000 unrelated issues and closed pull requests");
  await onBoard({ ...LARGE, unrelated: 50_000 }, seed, async (stage) => {
    const { times, requests } = await cold(stage, 3);
    report.note("time", `${renderSample(times)}; ${renderRatio(times.median / large.times.median)}`);
    report.check(
      "requests",
      renderRequests(requests),
      "no more",
      requests.api <= large.requests.api && requests.points <= large.requests.points,
    );
  });

  report.heading("ten times that board, no cache");
  await onBoard({ pulls: 1000, ready: 10_000 }, seed, async (stage) => {
    const { times, requests } = await cold(stage, 3);
    const megabytes = await peakMegabytes(stage);
    const ratio = times.median / large.times.median;
    report.check("time", `${renderSample(times)}; ${renderRatio(ratio)}`, "at most 10×", ratio <= 10);
    report.check(
      "memory",
      `${megabytes.toFixed(0)} MB; ${renderRatio(megabytes / large.megabytes)}`,
      "at most 10×",
      megabytes <= 10 * large.megabytes,
    );
    report.note("requests", renderRequests(requests));
  });
}

export function pureTick(report, { seed }) {
  report.heading("the pure tick: 10,000 items, 100 of them pull requests");
  return onBoard({ pulls: 100, ready: 9900 }, seed, async ({ cli, folder, github }) => {
    const file = join(folder, "snapshot.json");
    github.setLatency(0);
    await cli(["loop", "tick", "--save-snapshot", file]);
    const text = readFileSync(file, "utf8");
    const timeTick = () => {
      const snapshot = JSON.parse(text);
      return time(() => tick(snapshot));
    };
    // V8 is still compiling the rules during the first calls, which a running loop soon leaves behind.
    const warming = await sample(41, timeTick);
    const parsing = await sample(21, () => time(() => JSON.parse(text)));
    const ticking = await sample(21, timeTick);
    const ratio = ticking.median / parsing.median;
    report.note("JSON.parse", `${renderSample(parsing)} for ${(text.length / 2 ** 20).toFixed(1)} MB`);
    report.note(
      "the first ticks",
      `${renderSample(warming)}; ${renderRatio(warming.median / parsing.median)}`,
    );
    report.check("later ticks", `${renderSample(ticking)}; ${renderRatio(ratio)}`, "at most 3×", ratio <= 3);
  });
}
