import type { Spending } from "../../core/model/history.ts";
import type { Stats } from "../../core/seeing/stats.ts";
import { plural } from "../../core/text.ts";
import { renderMinutes } from "../../core/time.ts";
import { renderUsd } from "../../core/usage.ts";
import { renderTable } from "./figures.ts";

const orDash = (value: number | null, render: (value: number) => string) =>
  value === null ? "-" : render(value);
const renderShare = (share: number) => `${Math.round(100 * share)}%`;

export const SPENDING_HEADINGS = ["Role", "Model", "Tasks", "Output tokens", "Spend"];

export function spendingCells({ role, model, tasks, outputTokens, usd }: Spending): string[] {
  return [role, model, String(tasks), String(outputTokens), renderUsd(usd)];
}

export function renderStats(stats: Stats): string {
  const { days, throughput, leadMinutes, firstPassRate, roundsPerMerge, steppedIn, spend } = stats;
  const { merged, mergedPerDay, pickedUp, closed, cancelled } = throughput;
  const figures = renderTable([
    [
      "Merged",
      `${merged} (${mergedPerDay.toFixed(1)} a day); ${pickedUp} picked up, ${closed} closed, ${cancelled} cancelled`,
    ],
    [
      "Lead time",
      `median ${orDash(leadMinutes.median, renderMinutes)}, 90th percentile ${orDash(leadMinutes.p90, renderMinutes)}`,
    ],
    ["First pass", orDash(firstPassRate, renderShare)],
    ["Fix rounds", `${orDash(roundsPerMerge, (rounds) => rounds.toFixed(2))} a merge`],
    [
      "Stepped in",
      `${plural(steppedIn.times, "time")}; in ${orDash(steppedIn.shareOfMerges, renderShare)} of merges`,
    ],
    ["Spend", `${renderUsd(spend.usd)}; ${orDash(spend.usdPerMerge, renderUsd)} a merge`],
  ]);
  const lines = spend.byRoleAndModel.map((line) => [
    ...spendingCells(line),
    orDash(line.usdPerMerge, renderUsd),
  ]);
  const breakdown = lines.length > 0 ? [renderTable([[...SPENDING_HEADINGS, "A merge"], ...lines])] : [];
  return [`The last ${plural(days, "day")}`, figures, ...breakdown].join("\n\n");
}
