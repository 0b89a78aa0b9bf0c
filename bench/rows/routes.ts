import { readFileSync } from "node:fs";
import { join } from "node:path";
import { newJob } from "../../src/core/job.ts";
import { tick } from "../../src/core/tick.ts";
import {
  bareNode,
  countRequests,
  renderRatio,
  renderRequests,
  renderSample,
  sample,
  time,
} from "../measure.ts";
import { LARGE, onBoard, SMALL } from "./tick.ts";

const handoff = { summary: "Found it. ".repeat(300), decisions: [], risks: [], evidence: [] };
const over = (...keys) => Object.fromEntries(keys.map((key) => [key, { state: "done", at: 0, handoff }]));
const HALF_WAY = [
  { name: "bugfix", steps: over("reproduce") },
  { name: "security", steps: over("threats") },
  { name: "research", steps: over("viewpoints/code", "viewpoints/options") },
];

/** The same board with the front of its queue under way, each job on the route that `routeFor` gives. */
function underWay(snapshot, routeFor) {
  const queued = snapshot.issues.filter(({ number }) => !snapshot.ledger.jobs[number]);
  const jobs = queued.map(({ number, textHash, labelEvents }, index) => {
    const job = newJob({ number, origin: "issue", branch: `ai-${number}-work`, requestedBy: "owner" });
    return [number, { ...job, textHash, seen: labelEvents.map(({ id }) => id), route: routeFor(index) }];
  });
  const ledger = { ...snapshot.ledger, jobs: { ...snapshot.ledger.jobs, ...Object.fromEntries(jobs) } };
  return { count: jobs.length, board: { ...snapshot, ledger } };
}

export function routes(report, { seed, full }) {
  const shape = full ? LARGE : SMALL;
  report.heading(`routes: ${shape.pulls} pull requests and ${shape.ready} ready issues`);
  return onBoard(shape, seed, async ({ github, machine, cli, folder }) => {
    const file = join(folder, "snapshot.json");
    await cli(["loop", "tick", "--save-snapshot", file]);
    const snapshot = JSON.parse(readFileSync(file, "utf8"));

    report.note("a bare Node start", renderSample(await sample(5, () => bareNode(machine))));
    const commands = {
      "routes list": ["routes", "list"],
      route: ["route", String(snapshot.issues[0].number)],
    };
    for (const [name, args] of Object.entries(commands)) {
      const once = () => time(() => cli(args));
      const requests = await countRequests(github, once);
      report.note(name, `${renderSample(await sample(full ? 9 : 3, once))}; ${renderRequests(requests)}`);
    }

    const plain = underWay(snapshot, () => undefined);
    const routed = underWay(snapshot, (index) => HALF_WAY[index % HALF_WAY.length]);
    const timeTicks = ({ board }) => sample(101, () => time(() => tick(board)));
    await timeTicks(routed);
    const [without, within] = [await timeTicks(plain), await timeTicks(routed)];
    const ratio = within.median / without.median;
    report.note(`pure tick, ${plain.count} on change`, renderSample(without));
    report.check(
      "the same on longer routes",
      `${renderSample(within)}; ${renderRatio(ratio)}`,
      "at most 2×",
      ratio <= 2,
    );
  });
}
