import type { ItemNumber } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Status } from "../model/plan.ts";

/** Where an issue or pull request stands: on the board, or else among the finished jobs that the ledger still has. */
export function findStatus(items: Status[], ledger: Ledger, wanted: ItemNumber): Status | undefined {
  return [...items, ...finishedIn(ledger)].find(({ number, pull }) => number === wanted || pull === wanted);
}

export function finishedIn({ jobs }: Ledger): Status[] {
  return Object.values(jobs).flatMap(({ number, branch, pull, end, agent, spend }): Status[] =>
    end ? [{ number, title: branch, pull, reason: end.how, agent, spend }] : [],
  );
}
