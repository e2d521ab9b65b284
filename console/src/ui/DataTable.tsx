import { Group, Pagination, Table, Text, VisuallyHidden } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Listed } from "../api/client.ts";
import type { Paging } from "../api/hooks.ts";
import { number } from "../lib/format.ts";
import { Loaded } from "./Loaded.tsx";

export interface Column<T> {
  title: string;
  /** Stands in for the title. */
  head?: ReactNode;
  cell(row: T): ReactNode;
  /** It takes the room that the others leave. */
  fills?: boolean;
  /** The column is hidden when the table is narrow. */
  optional?: boolean;
  numeric?: boolean;
  /** On a phone the table has no head. A cell that makes no sense alone, such as a number, then repeats its title. */
  titled?: boolean;
}

/** The last column of a table whose rows have buttons. */
export const actionsColumn = <T,>(buttons: (row: T) => ReactNode): Column<T> => ({
  title: "Actions",
  head: <VisuallyHidden>Actions</VisuallyHidden>,
  cell: (row) => (
    <Group gap={4} wrap="nowrap" justify="end">
      {buttons(row)}
    </Group>
  ),
});

interface Props<T> {
  label: string;
  columns: readonly Column<T>[];
  rowKey(row: T, index: number): string | number;
  isSelected?(row: T): boolean;
}

const cellProps = <T,>({ title, head, fills, optional, numeric, titled = numeric }: Column<T>) => ({
  "data-title": titled ? title : undefined,
  "data-control": head ? true : undefined,
  "data-fills": fills,
  "data-optional": optional,
  ta: numeric ? ("right" as const) : undefined,
});

export function DataTable<T>({ label, rows, columns, rowKey, isSelected }: Props<T> & { rows: readonly T[] }) {
  const frame = useElementSize();
  const table = useElementSize();
  // A table that is too wide takes the focus, so that the arrow keys can scroll it.
  const scrolls = table.width > frame.width;
  return (
    <div style={{ containerType: "inline-size" }}>
      <div className="table-scroll" ref={frame.ref} tabIndex={scrolls ? 0 : undefined}>
        <Table
          ref={table.ref}
          aria-label={label}
          verticalSpacing={7}
          horizontalSpacing="sm"
          tabularNums
          highlightOnHover
        >
          <Table.Thead>
            <Table.Tr>
              {columns.map((column) => (
                <Table.Th key={column.title} {...cellProps(column)}>
                  {column.head ?? column.title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((row, index) => (
              <Table.Tr key={rowKey(row, index)} data-selected={isSelected?.(row) || undefined}>
                {columns.map((column) => (
                  <Table.Td key={column.title} {...cellProps(column)}>
                    {column.cell(row)}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
    </div>
  );
}

export function Pager({ page, size, total = 0, setPage, brief }: Paging & { brief?: boolean }) {
  if (total <= size && page === 1) return null;
  return (
    <Group className="panel-foot" justify="space-between">
      <Text c="dimmed">
        {number(Math.min((page - 1) * size + 1, total))}–{number(Math.min(page * size, total))} of {number(total)}
      </Text>
      <Pagination
        size="sm"
        withPages={!brief}
        gap={4}
        total={Math.ceil(total / size)}
        value={page}
        onChange={setPage}
        getControlProps={(control) => ({ "aria-label": `Go to the ${control} page` })}
      />
    </Group>
  );
}

interface ListProps<T> extends Props<T> {
  list: UseQueryResult<Listed<T>>;
  empty: ReactNode;
  paging?: Paging;
}

/** A list from the API as a table, with its loading, failed and empty states. */
export function ListTable<T>({ list, empty, paging, ...table }: ListProps<T>) {
  return (
    <div aria-busy={list.isPlaceholderData}>
      <Loaded query={list}>{({ rows }) => (rows.length > 0 ? <DataTable rows={rows} {...table} /> : empty)}</Loaded>
      {paging && <Pager {...paging} />}
    </div>
  );
}

/** Rows that are all in memory, a page at a time. */
export function PagedTable<T>({ rows, size, ...table }: Props<T> & { rows: readonly T[]; size: number }) {
  const [wanted, setPage] = useState(1);
  const page = Math.max(1, Math.min(wanted, Math.ceil(rows.length / size)));
  return (
    <>
      <DataTable rows={rows.slice((page - 1) * size, page * size)} {...table} />
      <Pager page={page} size={size} total={rows.length} setPage={setPage} />
    </>
  );
}
