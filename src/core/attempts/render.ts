import { defuse } from "../defuse.ts";
import type { Comparison, Placing } from "../model/contest.ts";
import { plural } from "../text.ts";
import { renderUsage } from "../usage.ts";
import { RANKING } from "./rank.ts";

export const HEADINGS = ["Attempt", "Rank", "State", "Engine", "Checks", "Verdicts", "Diff", "Cost"];

/** One for each of `HEADINGS`. */
export function cellsOf({ id, rank, state, stop, engine, check, verdicts, size, spend }: Placing): string[] {
  return [
    String(id),
    rank?.toString(),
    stop ? `${state} (${stop})` : state,
    engine,
    check,
    verdicts.map(renderVerdict).join(", "),
    size && `+${size.added} -${size.removed} in ${plural(size.files, "file")}`,
    renderUsage(spend),
  ].map((cell) => cell || "-");
}

function renderVerdict({ role, verdict, findings }: Placing["verdicts"][number]): string {
  return `${role.replace(/^review-/, "")}: ${verdict}${findings > 0 ? ` (${findings})` : ""}`;
}

export function renderChoice({ picked }: Comparison): string {
  if (!picked) return `They are ranked by ${RANKING}.`;
  return picked.by
    ? `${picked.by} picked attempt ${picked.id}.`
    : `Attempt ${picked.id} ranked first, by ${RANKING}.`;
}

export function renderComparison(comparison: Comparison): string {
  const escaped = (cell: string) => defuse(cell).replace(/[|\r\n]/g, " ");
  const rows = [
    HEADINGS,
    HEADINGS.map(() => "---"),
    ...comparison.attempts.map((one) => cellsOf(one).map(escaped)),
  ];
  return `${rows.map((row) => `| ${row.join(" | ")} |`).join("\n")}\n\n${renderChoice(comparison)}`;
}
