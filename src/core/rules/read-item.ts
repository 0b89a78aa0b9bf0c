import type { Board } from "../board.ts";
import type { Item } from "../item.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Job } from "../model/ledger.ts";
import { steerers } from "../participants.ts";
import { oncePerStart, receiptOf } from "../receipt.ts";
import { labellersOf } from "../routes/labels.ts";
import { currentStep, routeOf } from "../routes/progress.ts";

/** A job with its issue, its pull request and the access of everyone who may steer it; or nothing. */
export function readItem(board: Board, job: Job): Item | undefined {
  const pullNumber = job.pull ?? openedPull(board, job);
  const issue = job.origin === "issue" ? board.issue(job.number) : undefined;
  const pull = pullNumber === undefined ? undefined : board.pull(pullNumber);
  const item = {
    board,
    issue,
    pull,
    job: pull && !job.pull ? { ...job, pull: pull.number, proposal: undefined } : job,
  };

  const accessKnown = board.knowsAccessOf([...steerers(item), ...labellersOf(board, issue)]);
  const issueKnown = job.origin !== "issue" || issue || board.isGone(job.number);
  // A pull request that was only just opened can be reported missing.
  const pullKnown = pullNumber === undefined || pull || (job.pull !== undefined && board.isGone(pullNumber));
  return accessKnown && issueKnown && pullKnown ? item : undefined;
}

/** The branch is looked at too, since a crash can lose the receipt. */
function openedPull(board: Board, job: Job): ItemNumber | undefined {
  if (!job.proposal) return undefined;
  const branch = board.snapshot.index.branches.find(({ name }) => name === job.branch);
  const route = routeOf({ board, job });
  // Anyone can open a pull request from a pushed branch, which must not cut short the steps that are left.
  const pulls = !route || currentStep(job, route) ? [] : (branch?.pulls ?? []);
  const numbers = pulls.map(({ number }) => number);
  return (
    receiptOf(board, oncePerStart(job, "pull"))?.number ??
    (numbers.length > 0 ? Math.min(...numbers) : undefined)
  );
}
