import { isTemporary } from "../../core/errors.ts";
import { startsWithin, type Terms } from "../../core/ledger/enact.ts";
import type { Owner } from "../../core/model/basics.ts";
import type { Ledger } from "../../core/model/ledger.ts";
import type { Plan } from "../../core/model/plan.ts";
import type { Snapshot } from "../../core/model/snapshot.ts";
import { tick } from "../../core/tick.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import { type Applied, apply } from "../apply.ts";
import { stopWriting } from "../execute-writes.ts";
import type { Announcer } from "../hooks/announcer.ts";
import { keepClaims } from "../keep-claims.ts";
import type { Loop } from "../loop.ts";
import { observe } from "../observe.ts";
import { Alarm } from "./alarm.ts";
import { awaitChange, Backoff, waitOut } from "./await-change.ts";
import { Crew, type Worker } from "./crew.ts";
import type { RunEvent } from "./events.ts";
import { Repeats } from "./repeats.ts";

/** How long the writer's lease is kept for a running task whose result may need it. */
const LINGER = 2 * SECOND;

/** With `untilIdle`, how long to wait for something that should have settled by itself. It outlasts a lease. */
const PATIENCE = 1.5 * MINUTE;

/**
 * Each watched head adds to a poll, and GitHub allows an account 900 requests a minute, whatever they cost.
 * Polling more than a few heads this much more slowly leaves room for eight loops.
 */
const FEW_HEADS = 2;
const SLOWER_IN_COMPANY = 3;

/** What a loop asks of a process that runs other repositories' loops too. */
export interface Host {
  /** Whether it changed the loop's settings, so that the snapshot is out of date. */
  refresh(snapshot: Snapshot): Promise<boolean>;
  /** How many of these tasks may start. The slots are held until `settle`. */
  reserve(wanted: number): number;
  /** Says how many more tasks could start. The alarm rings when a slot comes free for one. */
  settle(wanted: number): void;
  /** The least pause before the next poll. */
  pollPause(heads: number, quietFor: number): number;
  /** Called before each `board` event. */
  onTick(snapshot: Snapshot, plan: Plan): void;
}

export interface RunOptions {
  untilIdle: boolean;
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
  /** Runs before each tick. */
  guard(): Promise<void>;
  /** Ringing it makes the loop tick now. */
  alarm?: Alarm;
  announcer?: Announcer;
  host?: Host;
  /** Leaves every other item, and any other task, to other loops. */
  scope?: Pick<Terms, "only" | "takes">;
}

/** The whole loop: observe, tick, apply and run tasks, until it is stopped or idle. Returns the last apply. */
export async function run(loop: Loop, worker: Worker, options: RunOptions): Promise<Applied | undefined> {
  return new Scheduler(loop, worker, options).run();
}

class Scheduler {
  readonly #loop: Loop;
  readonly #options: RunOptions;
  readonly #crew: Crew;
  readonly #alarm: Alarm;
  readonly #repeats = new Repeats();
  readonly #troubles = new Backoff();
  readonly #rechecks = new Backoff();
  #last: Applied | undefined;
  #failure: unknown;
  /** Other loops may be using the same account. */
  #inCompany = false;
  /** The host had too few slots for the last tick. */
  #shortOfSlots = false;
  /** When a poll or the alarm last called for a tick. */
  #stirredAt: number;
  /** When the board last moved, and what it looked like. */
  #progress: { at: number; board: string };

  constructor(loop: Loop, worker: Worker, options: RunOptions) {
    this.#loop = loop;
    this.#options = options;
    this.#alarm = options.alarm ?? new Alarm();
    this.#progress = { at: performance.now(), board: "" };
    this.#stirredAt = loop.github.now();
    this.#crew = new Crew(loop, worker, {
      onEvent: options.onEvent,
      onDone: (error) => {
        this.#failure ??= error;
        this.#alarm.ring();
      },
    });
  }

  async run(): Promise<Applied | undefined> {
    const crew = this.#crew;
    const ring = () => this.#alarm.ring();
    this.#options.signal.addEventListener("abort", ring);
    const stopRenewing = keepClaims(
      this.#loop,
      () => crew.tasks.map(({ id }) => id),
      (id) => crew.stop(id),
    );
    try {
      while (!this.#options.signal.aborted && !this.#failure && (await this.#turn()));
    } finally {
      this.#options.signal.removeEventListener("abort", ring);
      await this.#close().finally(stopRenewing);
    }
    if (this.#failure) throw this.#failure;
    return this.#last;
  }

  /** One cycle and the wait after it. Resolves to whether to go on. */
  async #turn(): Promise<boolean> {
    try {
      const applied = await this.#cycle();
      this.#troubles.reset();
      return applied.writes.length > 0 || (await this.#rest(applied));
    } catch (error) {
      this.#options.host?.settle(0);
      const limited = isTemporary(error) && error.details.retryAt !== undefined;
      if (this.#options.untilIdle && !limited && this.#crew.tasks.length === 0 && this.#isStuck())
        throw error;
      await waitOut(this.#loop, error, this.#troubles, this.#alarm, ({ message }, until) =>
        this.#options.onEvent({ kind: "trouble", message, until }),
      );
      if (limited) {
        this.#inCompany = true;
        this.#progress.at = performance.now();
      }
      return true;
    }
  }

  async #cycle({ claims } = { claims: true }): Promise<Applied> {
    const loop = this.#loop;
    const { onEvent, guard, signal, host } = this.#options;
    await guard();
    await this.#crew.inherit();
    // Counted before the reading: a task that ends meanwhile calls for another.
    const busy = this.#crew.tasks.length;
    let observed = await observe(loop, tick);
    if (await host?.refresh(observed.snapshot)) observed = await observe(loop, tick);
    this.#inCompany ||= showsOthers(loop.ledger.last(), loop.owner);
    await this.#crew.releaseStrays(loop.ledger.last());
    const room = claims && !signal.aborted ? Math.max(loop.config.maxAgents - busy, 0) : 0;
    const wanted = Math.min(room, observed.answer.starts.length);
    const claim = host?.reserve(wanted) ?? room;
    this.#shortOfSlots = claim < wanted;
    const applied = await apply(loop, observed, {
      ...this.#options.scope,
      claim,
      running: this.#crew.tasks,
      isResting: (write) => this.#repeats.isResting(write, loop.github.now()),
      onClaimed: (tasks) => {
        this.#crew.stopUnclaimed();
        for (const task of tasks) this.#crew.start(task);
        host?.settle(Math.max(wanted - claim, 0));
      },
    });
    this.#repeats.note(applied, loop.github.now());
    this.#noteProgress(applied.standing);
    this.#last = applied;

    for (const performed of applied.writes) onEvent({ kind: "wrote", ...performed });
    for (const removal of applied.removals) onEvent({ kind: "removed", ...removal });
    host?.onTick(observed.snapshot, applied.standing);
    onEvent({ kind: "board", plan: applied.standing });
    await this.#options.announcer?.announce(observed);
    return applied;
  }

  async #rest({ standing, owed }: Applied): Promise<boolean> {
    const loop = this.#loop;
    const busy = this.#crew.tasks.length > 0;
    if (await this.#alarm.sleep(busy && loop.ledger.last().lease ? LINGER : 0)) return true;
    await stopWriting(loop);
    // Hand-overs enter the ledger with the lease's release.
    await this.#options.announcer?.announce();

    const hasRoom = !this.#shortOfSlots && this.#crew.tasks.length < loop.config.maxAgents;
    const unclaimed = startsWithin(standing, this.#options.scope ?? {}).length > 0 && hasRoom;
    const unsettled = standing.unsettled || owed.length > 0 || unclaimed;
    if (this.#options.untilIdle && !busy && (!unsettled || this.#isStuck())) return false;
    const patience = unsettled ? this.#recheckIn(standing, owed.length > 0) : undefined;
    if (await awaitChange(loop, standing, this.#alarm, patience, () => this.#leastPause(standing)))
      this.#stirredAt = loop.github.now();
    return true;
  }

  #leastPause({ watch }: Plan): number {
    const { config, github } = this.#loop;
    const crowded = this.#inCompany && watch.length > FEW_HEADS;
    return Math.max(
      crowded ? config.pollSeconds * SECOND * SLOWER_IN_COMPANY : 0,
      this.#options.host?.pollPause(watch.length, github.now() - this.#stirredAt) ?? 0,
    );
  }

  /** Another loop's lease ends within seconds, and no poll shows it expire. */
  #recheckIn(plan: Plan, owesWrites: boolean): number {
    const { ledger, github } = this.#loop;
    const leaseEnds = ledger.last().lease?.until ?? 0;
    // A dead loop's lease stays in the ledger after its end, and is then no reason to look again.
    const awaitsLease = owesWrites && leaseEnds > plan.at;
    return Math.min(this.#rechecks.next(), awaitsLease ? leaseEnds - github.now() : Infinity);
  }

  #noteProgress(plan: Plan): void {
    const items = plan.items.map(({ number, reason }) => `${number} ${reason}`);
    // Posts that were held back for their pace change no reason as they go out, whichever loop makes them.
    const posted = Object.values(this.#loop.ledger.last().receipts).filter(({ state }) => state === "done");
    const board = [...items, posted.length].join();
    if (board === this.#progress.board && this.#crew.tasks.length === 0) return;
    if (board !== this.#progress.board) this.#rechecks.reset();
    this.#progress = { at: performance.now(), board };
  }

  #isStuck(): boolean {
    return performance.now() - this.#progress.at > PATIENCE;
  }

  async #close(): Promise<void> {
    const interrupted = this.#crew.tasks.length > 0;
    await this.#crew.close();
    if (!this.#last) return;
    // The labels should not go on saying that an agent is at work. If this fails, the next run puts them right.
    if (interrupted) await this.#cycle({ claims: false }).catch(() => {});
    await stopWriting(this.#loop).catch(() => {});
    await this.#options.announcer?.close();
  }
}

function showsOthers({ lease, jobs }: Ledger, { machine }: Owner): boolean {
  const holders = [lease, ...Object.values(jobs).flatMap(({ claims }) => claims)];
  return holders.some((holder) => holder && holder.owner.machine !== machine);
}
