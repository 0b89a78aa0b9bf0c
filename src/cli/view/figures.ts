import { pad, widthOf } from "./width.ts";

/** `2027-01-02 15:42:07`, in this machine's time zone. */
export function renderStamp(at: number): string {
  return new Date(at).toLocaleString("sv-SE");
}

export function renderTable(rows: string[][]): string {
  const widthAt = (column: number) => Math.max(...rows.map((row) => widthOf(row[column] ?? "")));
  const widths = rows[0]?.map((_, column) => widthAt(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => pad(cell, widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
