import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Listed } from "../api/client.ts";
import type { Paging } from "../api/hooks.ts";
import type { ItemFields } from "../api/types.ts";
import { capital } from "../lib/format.ts";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { itemColumns } from "./columns.tsx";
import { type Item, type Kind, useToItem } from "./item.ts";

interface Props {
  kind: Kind;
  list: UseQueryResult<Listed<ItemFields>>;
  empty: ReactNode;
  paging?: Paging;
  /** By default, the kind's own. */
  columns?: Column<Item>[];
  isSelected?(fields: ItemFields): boolean;
}

export function ItemTable({ kind, columns = itemColumns[kind], ...table }: Props) {
  const toItem = useToItem();
  const overFields = columns.map((column) => ({
    ...column,
    cell: (fields: ItemFields) => column.cell(toItem(kind, fields)),
  }));
  return <ListTable label={`${capital(kind)}s`} columns={overFields} rowKey={({ id }) => id} {...table} />;
}
