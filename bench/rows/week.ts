import { join } from "node:path";
import { execa } from "execa";
import { DAY } from "../../src/core/time.ts";
import { until } from "../measure.ts";
import { besideLoop, onStage } from "../stage.ts";

const BATCH = 10;
const PARTS = 4;

// A file that is renamed while `du` runs makes it fail, after it has printed the total.
const kilobytes = async (program, args) =>
  Number.parseInt((await execa(program, args, { reject: false })).stdout.trim(), 10);

/** Issues arrive ten at a time and a person merges each batch. The clock jumps between batches. */
export function week(report, { full }) {
  const issues = full ? 1000 : 40;
  report.heading(`run through a simulated week and ${issues} issues (no added latency, no sandbox)`);
  return onStage({}, async (stage) => {
    const { github, machine, instantEngine } = stage;
    machine.configure({
      engine: instantEngine,
      pollSeconds: 0.5,
      maxInFlight: BATCH,
      maxAwaitingHuman: 2 * BATCH,
    });
    github.on("pull-head", ({ sha }) => github.reportJob(sha, { name: "test", conclusion: "success" }));
    const pulls = [];
    github.on("pull-head", ({ number }) => pulls.push(number));

    const sizeOf = (folder, ...flags) =>
      kilobytes("du", ["-sk", ...flags, join(machine.root, ".git", "repo-ai", folder)]);

    const readings = await besideLoop(stage, ["--no-sandbox"], async ({ pid }) => {
      const taken = [];
      for (let filed = 0; filed < issues; filed += BATCH) {
        const batch = Array.from({ length: BATCH }, () =>
          github.owner.openIssue({ title: "Document it", labels: ["ai-ready"] }),
        );
        await until(
          github,
          () =>
            pulls.length === BATCH &&
            pulls.every((number) => github.pull(number).labels.includes("merge-ready")),
        );
        for (const number of pulls.splice(0)) github.owner.merge(number);
        await until(
          github,
          () =>
            batch.every((number) => github.issue(number).labels.length === 0) &&
            !readLedger(github).includes('"lease"'),
        );
        taken.push({
          memory: (await kilobytes("ps", ["-o", "rss=", "-p", String(pid)])) / 1024,
          ledger: readLedger(github).length / 1024,
          cache: await sizeOf("cache"),
          logs: await sizeOf("logs"),
          state: await sizeOf(".", "--exclude=ledger-objects"),
          replaced: await sizeOf("ledger-objects"),
        });
        github.log.length = 0;
        github.clock.advance((7 * DAY * BATCH) / issues);
      }
      return taken;
    });

    const size = readings.length / PARTS;
    const peaks = (key) =>
      Array.from({ length: PARTS }, (_, part) =>
        Math.max(...readings.slice(part * size, (part + 1) * size).map((reading) => reading[key])),
      );
    const render = (key, unit) => `${peaks(key).map(Math.round).join(", ")} ${unit}`;
    const memory = peaks("memory");
    report.check(
      "memory, peak of each quarter",
      render("memory", "MB"),
      "under 150 MB and flat",
      Math.max(...memory) < 150 && memory[3] < 1.1 * memory[1],
    );
    report.note("ledger", render("ledger", "KB"));
    report.note("cache", render("cache", "KB"));
    report.note("logs", render("logs", "KB"));
    report.note("all local state but replaced ledgers", render("state", "KB"));
    report.note("replaced ledgers, which go after two real hours", render("replaced", "KB"));
  });
}

const readLedger = (github) => github.file("ledger.json", "refs/ai-loop/ledger");
