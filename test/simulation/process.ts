import { isTemporary } from "../../src/core/errors.ts";
import { findClaim } from "../../src/core/ledger/claims.ts";
import { tick } from "../../src/core/tick.ts";
import { apply } from "../../src/loop/apply.ts";
import { stopWriting } from "../../src/loop/execute-writes.ts";
import { LedgerStore } from "../../src/loop/ledger-store.ts";
import { observe } from "../../src/loop/observe.ts";
import { report } from "../../src/loop/report.ts";
import { resultOf } from "./agents.ts";
import { portsFor } from "./ports.ts";

/** The first loop shares the maintainer's login, as it often does for real. */
const MACHINES = [
  { login: "owner", skew: 0 },
  { login: "loop[bot]", skew: 2000 },
  { login: "writer", skew: -2000 },
  { login: "owner", skew: 700 },
];

export function loopOf(world, process) {
  const { github, repo } = portsFor(world, process);
  const newId = () => world.hub.id("id");
  return {
    config: world.config,
    github,
    repo,
    ledger: new LedgerStore(repo, { now: github.now, newId, backOff: async () => {} }),
    owner: { machine: `machine${process.machine}`, process: process.name, agent: "scripted" },
    subscription: false,
    catalogue: world.catalogue,
    timetables: world.timetables,
    isRunning: (name) => world.processes.some((other) => other.name === name),
    newId,
  };
}

/** One loop process: the real observe, tick, apply and report, over the simulated outside. */
export class Process {
  dead = false;
  /** Claimed, and not yet answered by its agent. */
  working = [];
  reporting = [];
  cycles = 0;
  last = undefined;
  #world;
  #loop;

  constructor(world, machine) {
    Object.assign(this, MACHINES[machine], { name: world.hub.id("process"), machine });
    this.#world = world;
    this.#loop = loopOf(world, this);
    this.#persist(async () => {
      await this.#cycle();
      return false;
    });
  }

  answer(task, behaviour) {
    const { hub, audit } = this.#world;
    const result = resultOf(hub, task, behaviour);
    audit.answered(task, result);
    const vet = async (vetted, { head, onto }) => {
      const { work } = vetted.outcome;
      if (!work) return { result: vetted };
      // One of a wave's builders goes on top of those that have published before it.
      const ahead = onto && !hub.descends(head, onto) ? onto : undefined;
      const commit = ahead ? hub.commit({ ...hub.commits.get(work.commit), parent: onto }) : work.commit;
      const outcome = { ...vetted.outcome, work: { ...work, commit } };
      return { result: { ...vetted, outcome }, change: hub.changeOf(commit, head), onto: ahead };
    };
    this.working = this.working.filter((other) => other !== task);
    this.reporting.push(task);
    this.#persist(async () => {
      await report(this.#loop, result, vet);
      this.reporting = this.reporting.filter((other) => other !== task);
      return true;
    });
  }

  async #cycle() {
    const loop = this.#loop;
    const observed = await observe(loop, tick);
    const running = [...this.working, ...this.reporting];
    const applied = await apply(loop, observed, {
      claim: 3,
      running,
      onClaimed: (tasks) => {
        for (const task of tasks) this.#world.audit.starting(task);
        this.working.push(...tasks);
      },
    });
    for (const task of this.working)
      if (!findClaim(loop.ledger.last(), task.id)) this.answer(task, "interrupted");
    if (applied.writes.length === 0) await stopWriting(loop);
    this.last = { ...applied, snapshot: observed.snapshot };
    this.cycles += 1;
  }

  async #persist(work) {
    for (let done = false; !done; ) {
      try {
        done = await work();
      } catch (error) {
        if (!isTemporary(error)) return this.#world.audit.crashed(error);
      }
    }
  }
}
