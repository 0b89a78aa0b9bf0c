import { awaitsReport } from "../../attempts/shares.ts";
import { type Decision, type Item, stop } from "../../item.ts";
import type { Job } from "../../model/ledger.ts";
import type { RouteStep } from "../../model/route.ts";
import { isBuilder } from "../../roles.ts";
import { cut, LIMITS } from "../../text.ts";
import { assign, unstartedParts } from "../assign.ts";
import { handoffsBefore, keyOf, noteOf, recordOf, withoutRecords, withRecord } from "../progress.ts";
import { allowanceOf } from "./allowance.ts";
import { sumUp } from "./sum-up.ts";

/** Takes a step with `each` further: to a decision, or to a job that is to be looked at again. */
export function fanOut(item: Item, step: RouteStep): Decision | Job {
  const { board, job } = item;
  if (job.route && job.route.fan?.step !== step.id) {
    const components = board.snapshot.catalogue?.components;
    if (!components) return { reason: "no-components" };
    return { ...job, route: { ...job.route, fan: { step: step.id, components } } };
  }

  const waiting = unstartedParts(job, step);
  const isIdle = job.claims.length === 0;
  const builds = isBuilder(step.role ?? "");
  if (waiting.length === 0 && isIdle) return close(item, step, builds);
  if (!builds || !waiting[0]?.step.scope) return assign(item, step, waiting);

  const allowance = allowanceOf(item, waiting.length);
  if (allowance || !isIdle) {
    const parts = waiting.slice(0, allowance?.room ?? 0).map((part) => ({ ...part, cap: allowance?.cap }));
    return assign(item, step, parts);
  }
  // A wave is not given up for money that interrupted builders hold, and may never have spent.
  if (allowanceOf({ ...item, job: { ...job, lapsed: [] } }, 1)) {
    if (awaitsReport(item)) return { reason: "budget-reserved" };
    if (!job.change) return stop(item, "issue-budget", "It went to runs that never reported.");
  }
  const skipped = {
    state: "skipped",
    at: board.now,
    handoff: noteOf("Not started: the budget is spent."),
  } as const;
  return waiting.reduce((next, part) => withRecord(next, keyOf(part.step), skipped), job);
}

/** Reporters' hand-offs go on as they are. Builders' become one, which also describes the pull request. */
function close(item: Item, step: RouteStep, builds: boolean): Job {
  const { board } = item;
  const job = { ...item.job, route: item.job.route && { ...item.job.route, fan: undefined } };
  if (!builds) return withRecord(job, step.id, { state: "done", at: board.now });

  const handoff = sumUp(job, step, allowanceOf(item, 1) === undefined);
  const built = handoffsBefore(item, step.id)
    .flat()
    .filter(({ from }) => !from.includes("/") && recordOf(job, from)?.commit);
  const body = cut([...built, handoff].map(({ summary }) => summary).join("\n\n"), LIMITS.pullBody);
  const proposal = job.proposal && { ...job.proposal, body };
  const record = { state: "done", at: board.now, commit: job.change?.head, handoff } as const;
  return withRecord({ ...withoutRecords(job, step.id), proposal }, step.id, record);
}
