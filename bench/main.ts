import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { execa } from "execa";

await execa("npm", ["run", "--silent", "build"], { stdio: "inherit" });

// The rows import the source, whose validators the build has only now compiled.
const { largeTick, pureTick, smallTick } = await import("./rows/tick.ts");
const { idleHour, startUp } = await import("./rows/idle.ts");
const { checksToNextStep, cleanIssue, labelToAgent } = await import("./rows/reaction.ts");
const { secondWorktree } = await import("./rows/worktree.ts");
const { promptSizes } = await import("./rows/prompts.ts");
const { largeViews, smallViews } = await import("./rows/views.ts");
const { snapshots } = await import("./rows/snapshots.ts");
const { checkPlan } = await import("./rows/check.ts");
const { issueCost, manyRepositories, webhookToAgent } = await import("./rows/hub.ts");
const { dashboardPage } = await import("./rows/page.ts");
const { engines } = await import("./rows/engines.ts");
const { fleetThroughput } = await import("./rows/fleet.ts");
const { routes } = await import("./rows/routes.ts");
const { week } = await import("./rows/week.ts");
const { LATENCY } = await import("./stage.ts");

const ROWS = {
  smallTick,
  largeTick,
  pureTick,
  smallViews,
  largeViews,
  startUp,
  idleHour,
  labelToAgent,
  checksToNextStep,
  cleanIssue,
  secondWorktree,
  promptSizes,
  snapshots,
  engines,
  checkPlan,
  routes,
  manyRepositories,
  webhookToAgent,
  issueCost,
  dashboardPage,
  fleetThroughput,
  week,
};

const { values, positionals } = parseArgs({
  options: { full: { type: "boolean" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) {
  console.error(
    `There is no row "${unknown}".\nnpm run bench -- [--full] [--seed N] [${Object.keys(ROWS).join(" | ")}]...`,
  );
  process.exit(2);
}

const report = {
  heading: (text) => console.log(`\n${text}`),
  note: (what, figure) => console.log(`        ${what}: ${figure}`),
  check: (what, figure, target, met) =>
    console.log(`${met ? "     ok" : " MISSED"} ${what}: ${figure}  [${target}]`),
};

console.log(`Node ${process.version}, ${availableParallelism()} cores, seed ${values.seed}.`);
console.log(
  `The server is an emulator on this machine, with ${LATENCY} ms added to every request, git's included.`,
);
if (!values.full)
  console.log("`npm run bench -- --full` adds the slow baselines, the largest boards and more samples.");
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  await ROWS[name](report, { full: values.full, seed: Number(values.seed) });
}
