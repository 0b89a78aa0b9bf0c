import { defuse } from "../defuse.ts";
import { type Decision, type Item, stop } from "../item.ts";
import { marker } from "../marker.ts";
import type { Job } from "../model/ledger.ts";
import { oncePerStart, receiptOf, writeOnce } from "../receipt.ts";
import { handoffsBefore } from "../routes/progress.ts";
import { renderProofs } from "../routes/render.ts";

/** From pushed work to an open pull request. */
export function openPull(item: Item, proposal: NonNullable<Job["proposal"]>): Decision {
  const { board, job } = item;
  const once = oncePerStart(job, "pull");
  const receipt = receiptOf(board, once);
  if (receipt?.state === "refused") return stop(item, "pull-refused", receipt.detail ?? "");

  // The closing line comes first, where nothing that the agent wrote can swallow it.
  const body = [
    marker("pull"),
    `Closes #${job.number}. Written by an automated agent (${defuse(job.agent ?? "unknown")}).`,
    ...renderProofs(handoffsBefore(item).flat()).map(defuse),
    defuse(proposal.body),
  ].join("\n\n");
  const base = board.snapshot.repository.base.name;
  const title = defuse(proposal.title);
  return {
    reason: "opening-pull",
    writes: writeOnce(board, once, { kind: "create-pull", branch: job.branch, base, title, body }),
  };
}
