import { LoopError, messageOf } from "../../core/errors.ts";
import { type Poller, sharedPause } from "../../core/sharing/polling.ts";
import { Purse } from "../../core/sharing/purse.ts";
import { thriftyPause } from "../../core/sharing/quota.ts";
import { DAY, MINUTE, SECOND } from "../../core/time.ts";
import { packClone } from "../../git/pack.ts";
import { pollSize } from "../../github/read/poll.ts";
import { guardAgain } from "../guard.ts";
import { Announcer } from "../hooks/announcer.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { Alarm } from "../run/alarm.ts";
import { Backoff } from "../run/await-change.ts";
import type { RunEvent } from "../run/events.ts";
import { type Host, run } from "../run/run.ts";
import type { HubEvent, Tenant } from "./hub.ts";
import { LiveLoop } from "./live-loop.ts";
import { openLodging, type Premises, type Resident } from "./lodging.ts";
import type { Seats, Sitter } from "./seats.ts";
import type { Workforce } from "./workforce.ts";

/** A loop that fails sooner than this is started again after ever longer pauses. */
const SOUND_RUN = 10 * MINUTE;

/** What the tenants of one hub have in common. */
export interface Commons extends Premises {
  workforce: Workforce;
  seats: Seats;
  neighbours(): Tenancy[];
  newAlarm(): Alarm;
  emit(event: HubEvent): void;
  warn(message: string): void;
}

/** Keeps one repository's loop running, and starts it again whatever ends it. */
export class Tenancy implements Tenant {
  readonly name: string;
  readonly inCheckout: boolean;
  readonly resident: Resident;
  state: Tenant["state"] = "starting";
  problem: Tenant["problem"];
  seen: Tenant["seen"];
  running: Tenant["running"] = [];

  readonly #commons: Commons;
  readonly #alarm: Alarm;
  readonly #stop = new AbortController();
  readonly #purse = new Purse();
  readonly #restarts = new Backoff();
  readonly #sitter: Sitter = { running: () => this.running.length, wake: () => this.wake() };
  readonly #ended: Promise<void>;
  #live: LiveLoop | undefined;
  #packedAt = 0;
  #poller: Poller = { requests: pollSize(0), quietFor: 0 };
  /** Set for a while after a nudge, to whether another came. */
  #nudgedAgain: boolean | undefined;

  /** It starts once `vacated` resolves, so that two loops of one process never share a clone. */
  constructor(resident: Resident, commons: Commons, vacated?: Promise<void>) {
    this.name = resident.name;
    this.inCheckout = resident.checkout !== undefined;
    this.resident = resident;
    this.#commons = commons;
    this.#alarm = commons.newAlarm();
    this.#ended = Promise.resolve(vacated).then(() => this.#keepRunning());
  }

  get loop(): LocalLoop | undefined {
    return this.#live?.loop;
  }

  get warnings(): string[] {
    const { warnings = [], isOverspent } = this.#live ?? {};
    return isOverspent ? [...warnings, "Its agents have spent today's budget on this machine."] : warnings;
  }

  wake(): void {
    this.#alarm.ring();
  }

  nudge(): void {
    const resting = this.#nudgedAgain !== undefined;
    this.#nudgedAgain = resting;
    if (resting) return;
    this.wake();
    const github = this.loop?.github;
    const rest = github ? thriftyPause(SECOND, github.quotas(), github.now()) : SECOND;
    setTimeout(() => {
      const again = this.#nudgedAgain;
      this.#nudgedAgain = undefined;
      if (again) this.nudge();
    }, rest).unref();
  }

  /** Stops its agents, and waits until their work is saved. */
  close(): Promise<void> {
    this.#stop.abort();
    this.wake();
    return this.#ended;
  }

  async #keepRunning(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      const began = performance.now();
      const failure = await this.#run().then(
        () => undefined,
        (error: unknown) => ({ error }),
      );
      this.running = [];
      this.#commons.seats.leave(this.#sitter);
      // The tasks that just ended rang it.
      await this.#alarm.sleep(0);
      if (!failure || signal.aborted) continue;
      if (performance.now() - began > SOUND_RUN) this.#restarts.reset();
      const pause = this.#restarts.next();
      this.#break(failure.error, (this.loop?.github.now() ?? Date.now()) + pause);
      await this.#alarm.sleep(pause);
    }
  }

  async #run(): Promise<void> {
    const { workforce, seats } = this.#commons;
    const { signal } = this.#stop;
    const load = await openLodging(this.resident, this.#commons, signal);
    const onUnusable = (error: unknown) => signal.aborted || this.#break(error);
    const live = await LiveLoop.open({ load, workforce, purse: this.#purse, onUnusable });
    const { loop } = live;
    const host: Host = {
      refresh: async ({ repository }) => !signal.aborted && live.follow(repository.base.head),
      reserve: (wanted) => seats.reserve(this.#sitter, live.isOverspent ? 0 : wanted),
      settle: (wanted) => seats.settle(this.#sitter, live.isOverspent ? 0 : wanted),
      pollPause: (heads, quietFor) => this.#pollPause({ requests: pollSize(heads), quietFor }),
      onTick: (snapshot, plan) => {
        this.seen = { snapshot, plan };
      },
    };
    this.#live = live;
    await run(loop, live, {
      untilIdle: false,
      signal,
      alarm: this.#alarm,
      host,
      announcer: new Announcer(loop, (message) => this.#commons.warn(`${this.name}: ${message}`)),
      guard: async () => {
        await (this.inCheckout ? guardAgain(loop) : this.#packWhenIdle(loop));
        await live.mend();
      },
      onEvent: (event) => this.#see(event, loop),
    });
  }

  async #packWhenIdle({ git }: LocalLoop): Promise<void> {
    if (this.running.length > 0 || Date.now() - this.#packedAt < DAY) return;
    this.#packedAt = Date.now();
    await packClone(git);
  }

  #pollPause(poller: Poller): number {
    this.#poller = poller;
    const sharers = this.#commons
      .neighbours()
      .filter(
        ({ state, loop }) => state === "starting" || loop?.github.account === this.loop?.github.account,
      );
    return sharedPause(
      poller,
      sharers.map((sharer) => sharer.#poller),
    );
  }

  #see(event: RunEvent, { github }: LocalLoop): void {
    if (event.kind === "started")
      this.running.push({ task: event.task, role: event.task.role, since: github.now() });
    if (event.kind === "activity")
      for (const one of this.running) if (one.task.id === event.task.id) one.activity = event.line;
    if (event.kind === "finished") {
      this.running = this.running.filter(({ task }) => task.id !== event.task.id);
      this.#commons.seats.offer();
    }
    if (event.kind === "trouble") {
      const same = event.message === this.problem?.message;
      this.problem = { ...(same && this.problem), message: event.message, retryAt: event.until };
    }
    if (event.kind === "board") {
      this.problem = undefined;
      this.#enter("running");
    }
    this.#commons.emit({ repository: this.name, event });
  }

  #break(error: unknown, retryAt?: number): void {
    const hint = error instanceof LoopError ? error.details.hint : undefined;
    this.problem = { message: messageOf(error), hint, retryAt };
    this.#enter("broken");
  }

  #enter(state: Tenant["state"]): void {
    if (state === "running" && this.state === state) return;
    this.state = state;
    this.#commons.emit({ repository: this.name });
  }
}
