import { defuse } from "../defuse.ts";
import { type Item, stop, subjectOf } from "../item.ts";
import { isOwn, marker } from "../marker.ts";
import type { RouteStep } from "../model/route.ts";
import type { Write } from "../model/write.ts";
import { oncePerStart, receiptOf, writeOnce } from "../receipt.ts";
import { cut, LIMITS } from "../text.ts";
import { LONGEST_LAG } from "../time.ts";
import type { StepAction } from "./actions.ts";
import { handoffsBefore, recordOf } from "./progress.ts";
import { renderHandoffs } from "./render.ts";
import { writing } from "./writing.ts";

/** Posts on the issue what the last step handed on. It is done once a read shows exactly one such comment. */
export function postReport(item: Item, step: RouteStep): ReturnType<StepAction> {
  const { board, job, issue } = item;
  const handoffs = handoffsBefore(item, step.id).at(-1);
  if (!issue || !handoffs) return {};
  // The time tells this report from that of an earlier run of the route.
  const what = `report:${step.id}:${Math.max(...handoffs.map(({ from }) => recordOf(job, from)?.at ?? 0))}`;
  const on = subjectOf(issue);

  const [first, ...repeats] = issue.comments.filter((comment) => isOwn(board, comment, what));
  const deletions = repeats
    .filter(({ author }) => board.isLoopLogin(author))
    .map(({ id }): Write => ({ item: job.number, action: { kind: "delete-comment", on, comment: id } }));
  if (first) return deletions.length > 0 ? writing(item, step, deletions) : {};

  const once = oncePerStart(job, what);
  const receipt = receiptOf(board, once);
  if (receipt?.state === "refused") return stop(item, "step-refused", receipt.detail ?? "");
  // It was posted, and someone has deleted it.
  if (receipt?.state === "done" && board.reached(receipt.at + LONGEST_LAG)) return {};
  const body = [
    marker(what),
    `<sub>Written by an automated agent (${defuse(job.agent ?? "unknown")}).</sub>`,
    cut(defuse(renderHandoffs(handoffs)), LIMITS.postedBody - LIMITS.finding),
  ].join("\n\n");
  return writing(item, step, writeOnce(board, once, { kind: "create-comment", on, body }));
}
