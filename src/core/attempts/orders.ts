import { budgetLeft, isSpent, partOf } from "../budget.ts";
import type { Item } from "../item.ts";
import { resume } from "../job.ts";
import { asPullItem } from "../rules/decide.ts";
import { renderCauses, sendBackOf } from "../send-back.ts";
import { unhold } from "../steering/hold.ts";
import { refuseUnknownEngine } from "../steering/override.ts";
import { request } from "../steering/start.ts";
import { directionsFor } from "../steering/state.ts";
import {
  already,
  done,
  type Effect,
  misuse,
  type OrderOf,
  type Origin,
  refuse,
  type Target,
} from "../steering/target.ts";
import { message } from "../steering/tell.ts";
import { plural } from "../text.ts";
import { STOPPED } from "../workspaces/take-over.ts";
import { findEntrant } from "./entrants.ts";
import { areFinished, begin, buildersLeft, choose, endContest } from "./follow.ts";
import { MOST_ATTEMPTS, newContest } from "./lineup.ts";
import { rank } from "./rank.ts";

/** Starts attempts at the next builder's task. They take the place of any that have finished. */
export function fork(target: Target, order: OrderOf<"fork">, origin: Origin): Effect | undefined {
  const { board, number, item, held } = target;
  const { engines, seed } = order;
  if (engines.length < 1 || engines.length > MOST_ATTEMPTS)
    return misuse(`${engines.length} attempts cannot be run.`, `Ask for at most ${MOST_ATTEMPTS}.`);
  const unknown = engines.map(({ engine }) => refuseUnknownEngine(board.config, engine)).find(Boolean);
  if (unknown) return unknown;
  if (held && directionsFor(board.ledger, number).hold?.reason !== STOPPED)
    return refuse(`#${number} is on hold.`, "`unhold` it first.");
  const told = "message" in order ? message(target, { ...order, verb: "message" }, origin) : undefined;
  if (told?.response.state === "refused") return told;

  const response = done(`#${number} gets ${plural(engines.length, "attempt")}.`);
  if (!item) {
    const queued = request(target, true, origin, { engines, seed });
    if (queued?.response.state !== "done") return queued;
    return { ...queued, response, directions: { ...queued.directions, ...told?.directions } };
  }
  const obstacle = obstacleTo(item, order);
  if (obstacle) return obstacle;
  const fresh = resume(endContest(item.job, board.now));
  const job = begin({ ...item, job: { ...fresh, contest: newContest(fresh, order, false) } });
  const { directions, errands } = unhold(target);
  return { response, job, errands, directions: { ...directions, ...told?.directions } };
}

function obstacleTo(item: Item, order: OrderOf<"fork">): Effect | undefined {
  const { board, job } = item;
  const { number, contest } = job;
  if (job.origin !== "issue")
    return refuse(`#${number} is a pull request without an issue.`, "Only an issue's work can be forked.");
  if (contest?.begun && !job.stop && (contest.picked || !areFinished(job)))
    return refuse(`#${number} has attempts under way.`, `\`repo-ai compare ${number}\` shows them.`);
  if (isSpent(partOf(budgetLeft(board.config, job), 1 / order.engines.length)))
    return refuse(`Too little of the budget of #${number} is left.`, "Add `ai-ready` to it for a fresh one.");
  if (job.pull === undefined)
    return buildersLeft(item).length > 0
      ? undefined
      : refuse(`The route of #${number} has nothing left to build.`, "Fork it once it has a pull request.");
  const onPull = asPullItem(item);
  if (onPull && ("message" in order || order.seed || renderCauses(sendBackOf(onPull)))) return undefined;
  return refuse(`Nothing is wrong with #${job.pull}.`, "Say with --message what the attempts should change.");
}

/** Without a number, the ranking's first. */
export function pick({ board, number, item }: Target, { attempt }: OrderOf<"pick">, { by }: Origin): Effect {
  const { job } = item ?? {};
  const { picked } = job?.contest ?? job?.compared ?? {};
  const publishing = !job?.contest || job.claims.length > 0;
  if (picked && (attempt ?? picked.id) === picked.id && !(job?.contest && job.stop))
    return already(`Attempt ${picked.id} of #${number} has been picked.`);
  if (picked && publishing)
    return refuse(`Attempt ${picked.id} has been picked already.`, "The others are kept as snapshots.");
  if (!job?.contest) return refuse(`#${number} has no attempts to pick from.`, "`fork` starts some.");

  const ranked = rank(job);
  const entrant = attempt === undefined ? ranked[0] : findEntrant(job, attempt);
  const hint = `\`repo-ai compare ${number}\` shows them.`;
  if (attempt !== undefined && !entrant) return misuse(`#${number} has no attempt ${attempt}.`, hint);
  if (!entrant || !ranked.includes(entrant))
    return refuse(
      entrant ? `Attempt ${entrant.id} has nothing to publish.` : "No attempt has anything to publish.",
      hint,
    );
  return {
    response: done(`Attempt ${entrant.id} of #${number} is picked.`),
    job: choose(job, entrant, board.now, by),
  };
}
