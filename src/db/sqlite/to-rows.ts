// Turns the lists of cells that a connection gives into objects.
import { LRUCache } from "lru-cache";
import type { RawResult } from "./connection.ts";

type RowMaker = (cells: unknown[]) => unknown;

/**
 * An object literal is several times quicker to make than an object whose keys are set one by one, so one is compiled
 * for each list of columns. Only the columns' names go into the code, as quoted strings.
 */
const makers = new LRUCache<string, RowMaker, readonly string[]>({
  max: 400,
  memoMethod(_key, _stale, { context: columns }) {
    const members = columns.map((column, index) => `${JSON.stringify(column)}: cells[${index}]`);
    return new Function("cells", `return { ${members.join(", ")} };`) as RowMaker;
  },
});

/** Bytes that come from a worker are no longer a Buffer. */
function restoreBuffers(rows: unknown[][]): unknown[][] {
  for (const cells of rows) {
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      if (cell instanceof Uint8Array) cells[index] = Buffer.from(cell.buffer, cell.byteOffset, cell.length);
    }
  }
  return rows;
}

/** A statement on this thread gives the very same list of columns each time. */
const makersOfStatements = new WeakMap<readonly string[], RowMaker>();

export function toRows<Row>({ columns, rows }: RawResult): Row[] {
  const lists: unknown[][] = typeof rows === "string" ? JSON.parse(rows) : restoreBuffers(rows);
  if (lists.length === 0) return [];
  let make = makersOfStatements.get(columns);
  if (!make) {
    make = makers.memo(JSON.stringify(columns), { context: columns });
    makersOfStatements.set(columns, make);
  }
  return lists.map(make) as Row[];
}
