import { urlOf } from "../../core/seeing/attention.ts";
import { type Summary, summaryOf } from "../../core/seeing/summary.ts";
import { plural } from "../../core/text.ts";
import { renderMinutes } from "../../core/time.ts";
import type { Handler } from "../command.ts";
import { readStatus } from "../read-status.ts";
import { explained, renderWhy } from "../view/board.ts";
import { renderStamp, renderTable } from "../view/figures.ts";
import { SPENDING_HEADINGS, spendingCells } from "../view/stats.ts";

export const summaryCommand: Handler = async ({ argument }) => {
  const { snapshot, status } = await readStatus(argument);
  const summary = summaryOf(snapshot.ledger.jobs[status.number] ?? {}, snapshot.now);
  const url = urlOf(snapshot.repository.url, status);
  return {
    json: { ...explained(status), url, ...summary },
    text: [`${renderWhy(status)}\n${url}`, ...sectionsOf(summary)].join("\n\n"),
  };
};

function sectionsOf({ minutes, rounds, steppedIn, byRoleAndModel, history }: Summary): string[] {
  if (minutes === null) return ["The ledger has no history of it."];
  return [
    `${renderMinutes(minutes)} from its pickup, ${plural(rounds, "fix round")}; a person stepped in ${plural(steppedIn, "time")}.`,
    ...(byRoleAndModel.length > 0
      ? [renderTable([SPENDING_HEADINGS, ...byRoleAndModel.map(spendingCells)])]
      : []),
    renderTable(history.map(({ at, text }) => [renderStamp(at), text])),
  ];
}
