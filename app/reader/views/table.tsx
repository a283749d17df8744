import type { Child } from "hono/jsx";

const MAX_UNFOLDED_ROWS = 10;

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

interface FoldedProps {
  summary: string;
  columns: string[];
  rows: Child[][];
  /** How many rows there would be, and where to find those that are left out. */
  total?: number;
  rest?: string;
}

/** A table that starts folded if it is long. Nothing without rows. */
export function Folded({ summary, columns, rows, total = rows.length, rest }: FoldedProps) {
  if (rows.length === 0) return null;
  return (
    <details open={rows.length <= MAX_UNFOLDED_ROWS}>
      <summary>{summary}</summary>
      <Table columns={columns} rows={rows} />
      {total > rows.length && (
        <p>
          These are {rows.length} of {total.toLocaleString("en-US")}. {rest}
        </p>
      )}
    </details>
  );
}
