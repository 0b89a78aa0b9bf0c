import { flagsOf } from "../filing/labels.ts";
import { restart } from "../job.ts";
import type { Lineup } from "../model/contest.ts";
import { lastUntrustedEdit } from "../trust.ts";
import {
  already,
  done,
  type Effect,
  type OrderOf,
  type Origin,
  refuse,
  relabel,
  type Target,
} from "./target.ts";

/** Both get the work going. Only `start` goes to the front of the queue. */
export function startOrRetry(
  target: Target,
  { verb }: OrderOf<"start" | "retry">,
  origin: Origin,
): Effect | undefined {
  const { number, item } = target;
  if (!item) return request(target, verb === "start", origin);
  const { job } = item;
  if (!job.stop && !job.postponed) return already(`#${number} is under way.`);
  return { response: done(`#${number} goes on, with fresh counters and a fresh budget.`), job: restart(job) };
}

export function request(
  { board, number, home }: Target,
  first: boolean,
  { by, at, inComment }: Origin,
  lineup?: Lineup,
): Effect | undefined {
  if ("head" in home)
    return refuse(`#${number} is a pull request without an issue.`, "`review` has it reviewed.");
  const flags = flagsOf(home.labels);
  if (flags.length > 0)
    return refuse(
      `#${number} is flagged ${flags.join(" and ")}, so no agent would pick it up.`,
      `Remove the flag's label, or run \`repo-ai edit ${number} --clear-flags "<reason>"\`.`,
    );
  if (!board.knowsAccessOf(home.edits.map(({ actor }) => actor))) return undefined;
  // The label would be newer than the edit, and so would vouch for words that the writer never saw.
  if (inComment && (lastUntrustedEdit(board, home) ?? 0) >= at)
    return refuse(`Someone without write access has edited #${number} since.`, "Read it, then ask again.");
  return {
    response: done(first ? `#${number} is at the front of the queue.` : `#${number} is queued.`),
    directions: { request: { by, at, first, ...(lineup && { lineup }) } },
    errands: home.labels.includes("ai-ready") ? [] : [relabel(home, "ai-ready", true)],
  };
}
