import type { Board } from "../board.ts";
import { PRIORITIES } from "../filing/labels.ts";
import type { Entry } from "../model/board.ts";
import { directionsFor } from "../steering/state.ts";

/** Issues that ask to be picked up: the latest that a writer started, then by priority, then bugs, then the oldest. */
export function queueOf(board: Board): Entry[] {
  const { jobs } = board.ledger;
  const oldestFirst = board.snapshot.index.issues
    // `ai-wip` without a job is work that was in flight when the ledger was deleted.
    .filter(
      ({ number, labels }) => labels.includes("ai-ready") || (labels.includes("ai-wip") && !jobs[number]),
    )
    .sort((a, b) => a.createdAt - b.createdAt || a.number - b.number);
  // GitHub lists them by age, and there are few ranks, so this is linear where one sort by both is not.
  const byRank = new Map<number, Entry[]>();
  for (const entry of oldestFirst) {
    const rank = startedRank(board, entry) ?? rankOf(entry);
    if (!byRank.get(rank)?.push(entry)) byRank.set(rank, [entry]);
  }
  const groups = [...byRank].sort(([a], [b]) => a - b).map(([, entries]) => entries);
  return ([] as Entry[]).concat(...groups);
}

function startedRank({ ledger }: Board, { number }: Entry): number | undefined {
  const { request } = directionsFor(ledger, number);
  return request?.first && !ledger.jobs[number]?.stop ? -request.at : undefined;
}

function rankOf({ labels }: Entry): number {
  const priority = PRIORITIES.findIndex((label) => labels.includes(label));
  return 2 * (priority < 0 ? PRIORITIES.length : priority) + (labels.includes("bug") ? 0 : 1);
}
