import { findEntrant, seenFrom } from "../attempts/entrants.ts";
import type { Board } from "../board.ts";
import { brief } from "../brief.ts";
import { budgetLeft, CENT, isSpent, reservedBy } from "../budget.ts";
import { type Decision, type Item, stop } from "../item.ts";
import type { Allowance } from "../model/contest.ts";
import type { ClaimTerms, Job } from "../model/ledger.ts";
import type { Start } from "../model/plan.ts";
import type { Assignment } from "../model/route.ts";
import { engineFor, takesSubscription } from "../steering/engines.ts";
import { pauseOn } from "../steering/pause.ts";
import { DAY } from "../time.ts";
import { renderUsage, renderUsd } from "../usage.ts";
import { chooseEngine } from "./choose-engine.ts";

export type Grant = Pick<ClaimTerms, "reservedUsd" | "limit" | "override"> & { outputTokens: number };

const FREE: Grant = { reservedUsd: 0, limit: "task", outputTokens: 0 };

/** Lets tasks start, one after another, while the pauses, the budgets and the size of a tick allow. */
export class Admission {
  readonly starts: Start[] = [];
  readonly #board: Board;
  /** What is left of today's budget, and how much of that running tasks hold. */
  readonly #day: { left: number; held: number; endsAt: number };

  constructor(board: Board, jobs: Job[]) {
    const { config, ledger, now } = board;
    const day = Math.floor(now / DAY);
    const unreported = reservedBy(jobs.flatMap(({ lapsed }) => lapsed.filter(({ at }) => at >= day * DAY)));
    const spent = (ledger.today.day >= day ? ledger.today.usd : 0) + unreported;
    this.#board = board;
    this.#day = {
      left: config.budgetDayUsd - spent,
      held: reservedBy(jobs.flatMap(({ claims }) => claims)),
      endsAt: (day + 1) * DAY,
    };
  }

  /** The decision as it stands once its tasks have been admitted or turned away. */
  admit(item: Item, decision: Decision, pickup?: Job): Decision {
    const before = this.starts.length;
    let held = reservedBy(item.job.claims);
    let refusal: Decision | undefined;
    for (const assignment of decision.start ?? []) {
      const entrant = findEntrant(item.job, assignment.attempt);
      const own = entrant ? { ...item, job: seenFrom(item.job, entrant) } : item;
      const grant = this.#consider(item, own, assignment, held);
      // One whose engine rests does not keep another from starting.
      if ("reason" in grant) {
        refusal ??= grant;
        continue;
      }
      // A second copy of the job would replace the one that holds the first claim.
      this.#start(own, assignment, grant, this.starts.length === before ? pickup : undefined);
      held += grant.reservedUsd;
    }
    // While one of its tasks runs or starts, that is the better description of the item.
    return !refusal || held > 0 ? decision : { ...refusal, labels: decision.labels };
  }

  /** `own` is the item as the task's attempt sees it. */
  #consider(
    item: Item,
    own: Item,
    { role, override, cap, finished }: Assignment,
    held: number,
  ): Grant | Decision {
    if (finished) return pauseOn(this.#board, item.job.number) ?? this.#wait(own) ?? FREE;
    const engine = chooseEngine(item, role, override);
    if ("reason" in engine) return engine;
    const grant = this.#wait(own) ?? this.#grant(item, held, engine, cap);
    return "reason" in grant ? grant : { ...engine, ...grant };
  }

  #start(item: Item, assignment: Assignment, grant: Grant, pickup: Job | undefined): void {
    this.starts.push({ ...brief(item, assignment.role, grant, assignment), job: pickup });
    this.#day.held += grant.reservedUsd;
  }

  #wait({ job }: Item): Decision | undefined {
    const board = this.#board;
    if (job.postponed && !board.reached(job.postponed.until))
      return { reason: "postponed", detail: job.postponed.detail };
    return this.starts.length >= board.config.maxTasksPerTick ? { reason: "tick-full" } : undefined;
  }

  #grant(
    item: Item,
    heldByJob: number,
    { override }: Pick<Grant, "override">,
    cap?: Allowance,
  ): Grant | Decision {
    const { config, snapshot } = this.#board;
    const subscribed = snapshot.subscription && takesSubscription(config, engineFor(config, override));
    const dayLeft = subscribed ? Infinity : this.#day.left;
    const { spend, lapsed } = item.job;
    const left = budgetLeft(config, item.job);
    if (isSpent(left)) {
      const unreported =
        reservedBy(lapsed) > 0
          ? ` Up to ${renderUsd(reservedBy(lapsed))} more went to runs that never reported.`
          : "";
      return stop(item, "issue-budget", `It has cost ${renderUsage(spend)}.${unreported}`);
    }
    if (dayLeft < CENT && !this.#board.reached(this.#day.endsAt)) return { reason: "day-budget" };

    const forTask = Math.min(config.budgetTaskUsd, cap?.usd ?? Infinity);
    const forIssue = left.usd - heldByJob;
    const reservedUsd = Math.min(forTask, forIssue, dayLeft - this.#day.held);
    // A task started on the scraps that running ones leave would only be cut short.
    if (reservedUsd < Math.min(forTask, left.usd, dayLeft) / 2) return { reason: "budget-reserved" };
    const limit = reservedUsd === forTask ? "task" : reservedUsd === forIssue ? "issue" : "day";
    return { reservedUsd, limit, outputTokens: Math.min(left.outputTokens, cap?.outputTokens ?? Infinity) };
  }
}
