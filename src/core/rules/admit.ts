import type { Board } from "../board.ts";
import { brief } from "../brief.ts";
import { type Decision, type Item, stop } from "../item.ts";
import type { Role } from "../model/basics.ts";
import type { ClaimTerms, Job } from "../model/ledger.ts";
import type { Start } from "../model/plan.ts";
import { DAY } from "../time.ts";
import { renderUsage, renderUsd } from "../usage.ts";
import { chooseEngine } from "./choose-engine.ts";

const CENT = 0.01;

export type Grant = Pick<ClaimTerms, "reservedUsd" | "limit" | "override"> & { outputTokens: number };

const sum = (holds: { reservedUsd: number }[]) =>
  holds.reduce((total, { reservedUsd }) => total + reservedUsd, 0);

/** Lets tasks start, one after another, while the pauses, the budgets and the size of a tick allow. */
export class Admission {
  readonly starts: Start[] = [];
  readonly #board: Board;
  /** What is left of today's budget, and how much of that running tasks hold. */
  readonly #day: { left: number; held: number; endsAt: number };

  constructor(board: Board, jobs: Job[]) {
    const { config, ledger, now, snapshot } = board;
    const day = Math.floor(now / DAY);
    const unreported = sum(jobs.flatMap(({ lapsed }) => lapsed.filter(({ at }) => at >= day * DAY)));
    const spent = (ledger.today.day >= day ? ledger.today.usd : 0) + unreported;
    this.#board = board;
    this.#day = {
      left: snapshot.subscription ? Infinity : config.budgetDayUsd - spent,
      held: sum(jobs.flatMap(({ claims }) => claims)),
      endsAt: (day + 1) * DAY,
    };
  }

  /** The decision as it stands once its tasks have been admitted or turned away. */
  admit(item: Item, decision: Decision, pickup?: Job): Decision {
    let held = sum(item.job.claims);
    for (const role of decision.start ?? []) {
      const engine = chooseEngine(item, role);
      const grant = "reason" in engine ? engine : (this.#wait(item) ?? this.#grant(item, held));
      // While one of its tasks runs or starts, that is the better description of the item.
      if ("reason" in grant) return held > 0 ? decision : { ...grant, labels: decision.labels };
      this.#start(item, role, { ...engine, ...grant }, pickup);
      held += grant.reservedUsd;
    }
    return decision;
  }

  #start(item: Item, role: Role, grant: Grant, pickup: Job | undefined): void {
    this.starts.push({ ...brief(item, role, grant), job: pickup });
    this.#day.held += grant.reservedUsd;
  }

  #wait({ job }: Item): Decision | undefined {
    const board = this.#board;
    if (job.postponed && !board.reached(job.postponed.until))
      return { reason: "postponed", detail: job.postponed.detail };
    return this.starts.length >= board.config.maxTasksPerTick ? { reason: "tick-full" } : undefined;
  }

  #grant(item: Item, heldByJob: number): Grant | Decision {
    const { config } = this.#board;
    const { spend, spendBefore, lapsed } = item.job;
    const issueLeft = config.budgetIssueUsd - (spend.usd - spendBefore.usd) - sum(lapsed);
    const outputTokens = config.budgetTokens - (spend.unpricedTokens - spendBefore.unpricedTokens);
    if (issueLeft < CENT || outputTokens <= 0) {
      const unreported =
        sum(lapsed) > 0 ? ` Up to ${renderUsd(sum(lapsed))} more went to runs that never reported.` : "";
      return stop(item, "issue-budget", `It has cost ${renderUsage(spend)}.${unreported}`);
    }
    if (this.#day.left < CENT && !this.#board.reached(this.#day.endsAt)) return { reason: "day-budget" };

    const forIssue = issueLeft - heldByJob;
    const reservedUsd = Math.min(config.budgetTaskUsd, forIssue, this.#day.left - this.#day.held);
    // A task started on the scraps that running ones leave would only be cut short.
    if (reservedUsd < Math.min(config.budgetTaskUsd, issueLeft, this.#day.left) / 2)
      return { reason: "budget-reserved" };
    const limit = reservedUsd === config.budgetTaskUsd ? "task" : reservedUsd === forIssue ? "issue" : "day";
    return { reservedUsd, limit, outputTokens };
  }
}
