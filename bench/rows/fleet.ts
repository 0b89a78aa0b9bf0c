import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE, SECOND } from "../../src/core/time.ts";
import { changeList } from "../../src/loop/hub/repository-list.ts";
import { startFleet } from "../../test/fleet/fleet.ts";
import { countRequests, time } from "../measure.ts";
import { INSTANT_AGENT, onStage } from "../stage.ts";

const AGENT_SECONDS = 10;

/**
 * The ideal is one task from every slot each 10 seconds, as if nothing but the agent took time. A round is as
 * many tasks as there are slots. The first is not timed, and the backlog outlasts the last.
 */
export function fleetThroughput(
  report,
  { full, slots = full ? 32 : 4, rounds = full ? 6 : 2, repositories = full ? 2 : 1 },
) {
  const workers = Math.ceil(slots / 16);
  report.heading(`a fleet: ${slots} slots, ${AGENT_SECONDS}-second agents, no sandbox, no write limits`);
  const config = {
    engine: { kind: "command", command: ["sh", "agent.sh"] },
    maxAgents: 2 * slots,
    maxTasksPerTick: 2 * slots,
    maxInFlight: 1000,
    maxAwaitingHuman: 1000,
    budgetDayUsd: 100_000,
  };
  const files = {
    ".repo-ai.json": JSON.stringify(config),
    "agent.sh": `sleep ${AGENT_SECONDS}\n${INSTANT_AGENT}`,
  };

  return onStage({ secondaryLimits: false }, async ({ github, machine, folder }) => {
    const dataDir = join(folder, "data");
    for (let index = 0; index < repositories; index++) {
      const { repo, owner } = github.addRepository({ name: `project-${index}`, files });
      // An issue is three tasks.
      for (let left = Math.ceil((slots * (rounds / 3 + 2)) / repositories); left > 0; left--)
        owner.openIssue({ title: `Change ${left}`, body: "Please.", labels: ["ai-ready"] });
      await changeList(dataDir, repo, () => ({ name: repo, trusted: true }));
    }
    machine.env.REPO_AI_WRITE_LIMITS = "off";
    const fleet = await startFleet(machine, { stallSeconds: 30 });
    try {
      const dashboard = await fleet.dashboard({ flags: ["--data", dataDir], cwd: folder });
      const flags = ["--no-sandbox", "--slots", String(slots / workers)];
      const crew = await Promise.all(
        Array.from({ length: workers }, (_, index) => dashboard.worker(`w${index}`, { flags })),
      );
      const delivered = () =>
        crew.flatMap(({ printed }) => printed().match(/ (built|reviewed)$/gm) ?? []).length;
      const untilDelivered = async (count) => {
        for (const end = Date.now() + 15 * MINUTE; delivered() < count; await sleep(50))
          if (Date.now() > end) throw new Error(`The fleet stalled:\n${dashboard.printed().slice(-2000)}`);
      };
      const parts = { workers: crew, dashboard: [dashboard], "local GitHub": [process] };
      const readCpu = () =>
        Object.values(parts).map((list) => list.reduce((sum, { pid }) => sum + cpuOf(pid), 0));

      await untilDelivered(slots);
      const tasks = slots * rounds;
      const cpuBefore = readCpu();
      let elapsed = 0;
      const asked = await countRequests(github, async () => {
        elapsed = await time(() => untilDelivered(slots + tasks));
      });
      const cpu = readCpu().map(
        (used, at) => `${Object.keys(parts)[at]} ${((used - cpuBefore[at]) / tasks).toFixed(0)} ms`,
      );

      const share = (rounds * AGENT_SECONDS * SECOND) / elapsed;
      const figure = `${(100 * share).toFixed(0)}% (${((tasks * SECOND) / elapsed).toFixed(2)} tasks a second)`;
      const each = (count) => (count / tasks).toFixed(1);
      report.check("of the ideal throughput", figure, "at least 90%", share >= 0.9);
      report.note("CPU for a task", cpu.join(", "));
      report.note(
        "requests for a task",
        `${each(asked.api)} to the API, ${each(asked.git)} to git (${each(asked.pushes)} pushes)`,
      );
    } finally {
      await machine.close();
      await fleet.close();
    }
  });
}

/** Milliseconds that a process and its ended children have used. Linux counts them in hundredths of a second. */
function cpuOf(pid) {
  if (process.platform !== "linux") return Number.NaN;
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const times = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15);
  return times.reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
}
