import type { Board } from "../board.ts";
import { brief } from "../brief.ts";
import { type Decision, type Item, stop } from "../item.ts";
import type { ClaimTerms, Job } from "../model/ledger.ts";
import type { Start } from "../model/plan.ts";
import type { Assignment } from "../model/route.ts";
import { engineFor } from "../steering/engines.ts";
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
    const { config, ledger, now } = board;
    const day = Math.floor(now / DAY);
    const unreported = sum(jobs.flatMap(({ lapsed }) => lapsed.filter(({ at }) => at >= day * DAY)));
    const spent = (ledger.today.day >= day ? ledger.today.usd : 0) + unreported;
    this.#board = board;
    this.#day = {
      left: config.budgetDayUsd - spent,
      held: sum(jobs.flatMap(({ claims }) => claims)),
      endsAt: (day + 1) * DAY,
    };
  }

  /** The decision as it stands once its tasks have been admitted or turned away. */
  admit(item: Item, decision: Decision, pickup?: Job): Decision {
    let held = sum(item.job.claims);
    for (const [index, assignment] of (decision.start ?? []).entries()) {
      const engine = chooseEngine(item, assignment.role, assignment.override);
      const grant = "reason" in engine ? engine : (this.#wait(item) ?? this.#grant(item, held, engine));
      // While one of its tasks runs or starts, that is the better description of the item.
      if ("reason" in grant) return held > 0 ? decision : { ...grant, labels: decision.labels };
      // A second copy of the job would replace the one that holds the first claim.
      this.#start(item, assignment, { ...engine, ...grant }, index === 0 ? pickup : undefined);
      held += grant.reservedUsd;
    }
    return decision;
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

  #grant(item: Item, heldByJob: number, { override }: Pick<Grant, "override">): Grant | Decision {
    const { config, snapshot } = this.#board;
    const subscribed = snapshot.subscription && engineFor(config, override).kind === "claude";
    const dayLeft = subscribed ? Infinity : this.#day.left;
    const { spend, spendBefore, lapsed } = item.job;
    const issueLeft = config.budgetIssueUsd - (spend.usd - spendBefore.usd) - sum(lapsed);
    const outputTokens = config.budgetTokens - (spend.unpricedTokens - spendBefore.unpricedTokens);
    if (issueLeft < CENT || outputTokens <= 0) {
      const unreported =
        sum(lapsed) > 0 ? ` Up to ${renderUsd(sum(lapsed))} more went to runs that never reported.` : "";
      return stop(item, "issue-budget", `It has cost ${renderUsage(spend)}.${unreported}`);
    }
    if (dayLeft < CENT && !this.#board.reached(this.#day.endsAt)) return { reason: "day-budget" };

    const forIssue = issueLeft - heldByJob;
    const reservedUsd = Math.min(config.budgetTaskUsd, forIssue, dayLeft - this.#day.held);
    // A task started on the scraps that running ones leave would only be cut short.
    if (reservedUsd < Math.min(config.budgetTaskUsd, issueLeft, dayLeft) / 2)
      return { reason: "budget-reserved" };
    const limit = reservedUsd === config.budgetTaskUsd ? "task" : reservedUsd === forIssue ? "issue" : "day";
    return { reservedUsd, limit, outputTokens };
  }
}
