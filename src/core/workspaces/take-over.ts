import type { Board } from "../board.ts";
import { brief } from "../brief.ts";
import { remember, rememberChanges } from "../history.ts";
import { type Item, isHeld } from "../item.ts";
import { lapse, resume } from "../job.ts";
import { addClaim } from "../ledger/claims.ts";
import { withJob } from "../ledger/document.ts";
import { jobNumbered } from "../ledger/job-numbered.ts";
import type { BuilderRole, ItemNumber, Owner } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Start } from "../model/plan.ts";
import type { Assignment, TaskStep } from "../model/route.ts";
import { currentStep, routeOf } from "../routes/progress.ts";
import { advance } from "../rules/advance.ts";
import { followHead } from "../rules/follow-head.ts";
import { directionsFor } from "../steering/state.ts";
import { builds } from "../steering/steps/place.ts";
import { assigneeOf } from "../steering/steps/standing.ts";

export const STOPPED = "Its workspace is stopped.";

const TAKEN_OVER = "A person has taken it over";

/** It names the checkout, so that a second one can tell that the hold is not its own. */
export function takenOver({ machine }: Owner): string {
  return `${TAKEN_OVER} (checkout ${machine}).`;
}

/** `stop` and `attach` are the holds of those commands, `elsewhere` an attach on another machine. */
export type Hold = "none" | "stop" | "attach" | "elsewhere" | "other";

/** Work that is under way, at the head that its pull request has now. */
export interface Standing {
  item: Item;
  hold: Hold;
}

export function standingOf(board: Board, named: ItemNumber, owner: Owner): Standing | "no-work" | "unread" {
  const recorded = jobNumbered(board.ledger, named);
  if (!recorded || recorded.end) return "no-work";
  const { item, decision } = advance(board, recorded);
  if (decision.reason === "unread") return "unread";
  if (item.job.end) return "no-work";
  // The loop does not follow pushes to work that is on hold.
  const job = followHead(item);
  return job ? { item: { ...item, job }, hold: holdOn(item, owner) } : "unread";
}

function holdOn(item: Item, owner: Owner): Hold {
  if (!isHeld(item)) return "none";
  const { reason = "" } = directionsFor(item.board.ledger, item.job.number).hold ?? {};
  if (reason === STOPPED) return "stop";
  if (reason === takenOver(owner)) return "attach";
  return reason.startsWith(TAKEN_OVER) ? "elsewhere" : "other";
}

export function builderFor({ job }: Item, merging: boolean): BuilderRole {
  if (job.pull === undefined) return "implement";
  return merging ? "resolve-conflicts" : "fix";
}

/** A builder's task for work that is done already. It uses no round, and leaves feedback for a fixer to answer. */
export function handBackTask(item: Item, assignment: Assignment): Start {
  const { budgetTaskUsd, budgetTokens } = item.board.config;
  const grant = { reservedUsd: budgetTaskUsd, limit: "task", outputTokens: budgetTokens } as const;
  const start = brief(item, assignment.role, grant, { step: assignedStep(item), ...assignment });
  return {
    ...start,
    task: { ...start.task, approvedWork: undefined },
    terms: { ...start.terms, usesRound: false, covers: { feedback: [] } },
  };
}

/** Work for a builder's step that was given to a person ends that step. Any other takes the place of all that are left. */
function assignedStep(item: Item): TaskStep | undefined {
  const route = item.job.route && assigneeOf(item.job) ? routeOf(item) : undefined;
  const step = route && currentStep(item.job, route);
  if (!step || !builds(step)) return undefined;
  // Nobody has named the command for a person's failing test.
  const isProvable = step.expect !== "failing-test" || item.board.config.checkCommand;
  return { id: step.id, expect: isProvable ? step.expect : undefined };
}

/** Claims that task in place of any other. A person's work answers whatever had stopped the job. */
export function claimByHand({ board, job }: Item, start: Start, id: string, owner: Owner): Ledger {
  const { ledger, now, config, snapshot } = board;
  const cleared = lapse(job.stop ? resume(job) : job, job.claims, now);
  const told = remember(cleared, { kind: "stepped-in", how: "hand-back", by: snapshot.login });
  const claimant = { ...owner, agent: `${owner.agent}, with changes by ${snapshot.login}` };
  return addClaim(withJob(ledger, rememberChanges(ledger.jobs[job.number], told)), start, id, claimant, {
    now,
    config,
  });
}
