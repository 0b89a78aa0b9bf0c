import { cellsOf, HEADINGS, renderChoice } from "../../../core/attempts/render.ts";
import type { Comparison } from "../../../core/model/contest.ts";
import { Table } from "../table.tsx";

export function Attempts(comparison: Comparison) {
  return (
    <div>
      <h3>Attempts</h3>
      <Table
        head={[...HEADINGS, "Summary"]}
        rows={comparison.attempts.map((one) => [String(one.id), ...cellsOf(one), one.summary])}
      />
      <p>{renderChoice(comparison)}</p>
    </div>
  );
}
