import type { Child } from "hono/jsx";

export function Table({ columns, rows }: { columns: string[]; rows: Child[][] }) {
  return (
    <div class="scroller">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{typeof cell === "number" ? cell.toLocaleString("en-US") : cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Time({ iso }: { iso: string }) {
  return <time datetime={iso}>{iso.slice(0, 19).replace("T", " ")}</time>;
}
