import { cellsOf, HEADINGS, renderChoice } from "../../core/attempts/render.ts";
import type { Comparison } from "../../core/model/contest.ts";
import { renderTable } from "./figures.ts";

export function renderAttempts(comparison: Comparison): string[] {
  const { attempts } = comparison;
  return [
    ...renderTable([HEADINGS, ...attempts.map(cellsOf)]).split("\n"),
    "",
    ...attempts.map(({ id, workspace, commit, summary = "" }) =>
      [`${id}: ${workspace}`, commit?.slice(0, 7), summary].filter(Boolean).join("  "),
    ),
    "",
    renderChoice(comparison),
  ];
}
