import fc from "fast-check";
import { HOUR, MINUTE, SECOND } from "../../src/core/time.ts";
import { parseConfig } from "../../src/loop/config/parse-config.ts";
import { BEHAVIOURS } from "./agents.ts";
import { Audit } from "./audit.ts";
import { drain, Gates } from "./gates.ts";
import { Hub } from "./hub.ts";
import { approveGates, DEEDS, fileIssue, finishChecks, giveOrder, ORDERS, ROUTE_DEEDS } from "./people.ts";
import { Process } from "./process.ts";
import { CATALOGUE, PLAYED, STEP_ORDERS } from "./routes.ts";
import { TYPED_ORDERS, typeOrder } from "./terminal.ts";

const choice = fc.nat(63);
const step = (weight, kind, fields) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), choice, ...fields }),
});

const STEP = fc.oneof(
  step(14, "run", { calls: fc.integer({ min: 1, max: 24 }) }),
  step(5, "fault", {
    fault: fc.constantFrom("before", "after", "after", "lag", "lag", "limit", "pause"),
    calls: fc.integer({ min: 1, max: 4 }),
  }),
  step(9, "answer", { behaviour: fc.constantFrom(...BEHAVIOURS) }),
  step(5, "deed", { deed: fc.constantFrom(...Object.keys(DEEDS)) }),
  step(2, "deed", { deed: fc.constant("passChecks") }),
  step(2, "type", { order: fc.constantFrom(...TYPED_ORDERS) }),
  step(4, "order", { order: fc.constantFrom(...ORDERS) }),
  step(4, "wait", {
    time: fc.constantFrom(SECOND, 6 * SECOND, 6 * SECOND, 31 * SECOND, 31 * SECOND, 3 * MINUTE, HOUR),
  }),
  step(1, "kill"),
);

export const HISTORY = fc.record({
  loops: fc.integer({ min: 1, max: 4 }),
  autoMerge: fc.boolean(),
  steps: fc.array(STEP, { minLength: 0, maxLength: 250, size: "max" }),
});

/** Issues take these routes in turn, and writers also steer their steps. */
export const ROUTED_HISTORY = fc.record({
  loops: fc.integer({ min: 1, max: 4 }),
  autoMerge: fc.boolean(),
  attempts: fc.constantFrom(1, 1, 2),
  routes: fc.array(fc.constantFrom(...PLAYED), { minLength: 1, maxLength: 3 }),
  steps: fc.array(
    fc.oneof(
      { weight: 40, arbitrary: STEP },
      step(3, "order", { order: fc.constantFrom(...STEP_ORDERS) }),
      step(2, "type", { order: fc.constantFrom(...STEP_ORDERS) }),
      step(1, "order", { order: fc.constantFrom("pick 1", "pick 2") }),
      step(2, "routeDeed", { deed: fc.constantFrom(...Object.keys(ROUTE_DEEDS)) }),
    ),
    { minLength: 0, maxLength: 250, size: "max" },
  ),
});

const MOST_SETTLING_CYCLES = 300;

/** Plays a history, checking the invariants after each step. Then the faults stop, and the board must settle. */
export async function play({ loops, autoMerge, routes = undefined, attempts = 1, steps }) {
  const hub = new Hub();
  const config = parseConfig(JSON.stringify({ autoMerge, maxInFlight: 2 }));
  const world = {
    hub,
    config,
    routes,
    attempts,
    catalogue: routes && CATALOGUE,
    gates: new Gates(),
    audit: new Audit(hub, config),
    processes: [],
  };
  fileIssue(world, "owner", "Please.");
  fileIssue(world, "writer", "Please.");
  hub.now += MINUTE;
  for (let machine = 0; machine < loops; machine++) world.processes.push(new Process(world, machine));
  await drain();

  for (const next of steps) {
    await STEPS[next.kind](world, next, world.processes[next.choice % loops]);
    await drain();
    world.audit.afterStep();
  }
  await settle(world);
  return world;
}

async function advance({ gates }, { choice, calls, fault }, process) {
  for (let call = 0; call < calls; call++) await gates.open(process, (choice >> 2) + call, fault);
}

const STEPS = {
  run: advance,
  fault: advance,
  answer({ processes }, { choice, behaviour }) {
    const working = processes.flatMap((process) => process.working.map((task) => ({ process, task })));
    const chosen = working[choice % working.length];
    chosen?.process.answer(chosen.task, behaviour);
  },
  deed: (world, { deed, choice }) => DEEDS[deed](world, choice),
  routeDeed: (world, { deed, choice }) => ROUTE_DEEDS[deed](world, choice),
  order: giveOrder,
  type: typeOrder,
  wait({ hub }, { time }) {
    hub.now += time;
  },
  kill(world, _, process) {
    process.dead = true;
    world.processes[process.machine] = new Process(world, process.machine);
  },
};

async function settle(world) {
  const { hub, gates, audit, processes } = world;
  hub.moveBase();
  hub.base = { ...hub.base, checks: [hub.check("passed")] };
  for (let round = 0, quiet = 0; quiet < 2; round++) {
    if (round === MOST_SETTLING_CYCLES)
      throw new Error(`invariant 9: the board never settled: ${describe(processes)}`);
    for (const pull of hub.all("pull").filter(({ state }) => state === "open"))
      finishChecks(world, pull, "passed");
    approveGates(world);
    const before = hub.ledger;
    const roundBegan = hub.now;
    for (const process of processes) {
      for (const task of process.working) process.answer(task, "good");
      await drain();
      const cycle = process.cycles + 1;
      for (let call = 0; (process.cycles < cycle || process.reporting.length > 0) && call < 200; call++)
        await gates.open(process, 0);
      audit.afterStep();
    }

    const plans = processes.map(({ last }) => last?.standing);
    const busy =
      hub.ledger !== before ||
      plans.some(
        (plan) =>
          !plan ||
          plan.at < roundBegan - 3 * SECOND ||
          plan.writes.length + plan.starts.length > 0 ||
          plan.unsettled,
      );
    const wakeAt = Math.min(...plans.map((plan) => plan?.wakeAt ?? Infinity));
    const waits = wakeAt < hub.now + 25 * HOUR;
    quiet = busy || waits ? 0 : quiet + 1;
    hub.now = !busy && waits ? Math.max(hub.now, wakeAt) + 3 * SECOND : hub.now + 6 * SECOND;
  }
  audit.settled(processes[0].last);
}

function describe([{ last }]) {
  return JSON.stringify({
    items: last?.standing.items.map(({ number, reason }) => `#${number} ${reason}`),
    writes: last?.standing.writes,
  });
}
