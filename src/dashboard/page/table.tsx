import type { ComponentChildren } from "preact";

/** On a phone each row becomes a block, and each cell is named by its heading. */
export function Table({
  head,
  rows,
}: {
  head: string[];
  rows: [key: string, ...cells: ComponentChildren[]][];
}) {
  return (
    <table class="panel">
      <thead>
        <tr>
          {head.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([key, ...cells]) => (
          <tr key={key}>
            {head.map((name, at) => (
              <td key={name} data-name={name}>
                <div>{cells[at]}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
