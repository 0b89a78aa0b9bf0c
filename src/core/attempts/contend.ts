import { isSpent, partOf } from "../budget.ts";
import { type Decision, type Item, lookAgain, stop } from "../item.ts";
import type { Entrant } from "../model/contest.ts";
import type { Assignment } from "../model/route.ts";
import { findRole } from "../routes/catalogue.ts";
import { cut, LIMITS } from "../text.ts";
import { reviewOf } from "../verdicts.ts";
import { isFinished } from "./compare.ts";
import { findEntrant, seenFrom } from "./entrants.ts";
import { areFinished, contested } from "./follow.ts";
import { rank } from "./rank.ts";
import { awaitsReport, BUILDERS_PART, shareLeft } from "./shares.ts";
import { attemptWorkspace } from "./workspaces.ts";

/** While a job has attempts under way, they are all that it does. */
export function contend(item: Item): Decision | undefined {
  const { board, job } = item;
  const task = job.contest?.begun && contested(item);
  if (!job.contest || !task) return undefined;
  const { entrants, picked } = job.contest;
  const winner = findEntrant(job, picked?.id);
  if (winner) {
    const publish = { ...task, workspace: attemptWorkspace(job, winner.id), finished: winner.built };
    return {
      reason: "publishing",
      detail: `Attempt ${winner.id}`,
      start: job.claims.length > 0 ? [] : [publish],
    };
  }
  if (areFinished(job)) return rank(job).length > 0 ? { reason: "to-pick" } : handOver(item, entrants);

  const unfinished = entrants.filter((entrant) => !isFinished(job, entrant));
  const start = unfinished.flatMap((entrant) => tasksOf(item, entrant, task));
  const unknown = start.find(({ role }) => !findRole(board.snapshot.catalogue, role));
  if (unknown) return { reason: "role-unknown", detail: unknown.role };
  if (job.claims.length > 0) return { reason: "attempting", start };
  return start.length > 0 ? { reason: "to-attempt", start } : lookAgain(board, "budget-reserved");
}

/** An attempt's builder, as it would be started if money were no object. */
export function builderOf({ job }: Item, { id, override }: Entrant, task: Assignment): Assignment {
  const place = { attempt: id, workspace: attemptWorkspace(job, id), seed: job.contest?.seed };
  return { ...task, ...place, override: override ?? task.override };
}

function tasksOf(item: Item, entrant: Entrant, task: Assignment): Assignment[] {
  const own = seenFrom(item.job, entrant);
  const left = shareLeft(item, entrant);
  if (own.stop || own.attempts >= item.board.config.maxAttempts || isSpent(left)) return [];
  if (awaitsReport(item, entrant.id)) return [];
  const builder = builderOf(item, entrant, task);
  if (!entrant.built) return own.claims.length > 0 ? [] : [{ ...builder, cap: partOf(left, BUILDERS_PART) }];

  const roles = reviewOf(own).missing.filter((role) => !own.claims.some((claim) => claim.role === role));
  const { attempt, workspace } = builder;
  return roles.map((role) => ({ role, attempt, workspace, cap: partOf(left, 1 / roles.length) }));
}

/** One stop for all of them. A question comes first, since a plain comment answers it. */
function handOver(item: Item, entrants: Entrant[]): Decision {
  const stops = entrants.flatMap(({ id, stop }) => (stop ? { id, ...stop } : []));
  const lead = stops.find(({ reason }) => reason === "question") ?? stops[0];
  const room = Math.floor(LIMITS.log / stops.length);
  const accounts = stops.map(({ id, reason, detail }) => `Attempt ${id} (${reason}): ${cut(detail, room)}`);
  const detail = ["No attempt has anything to publish.", ...accounts].join("\n\n");
  return stop(item, lead?.reason ?? "attempts-spent", detail);
}
