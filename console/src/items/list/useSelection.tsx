import { Checkbox } from "@mantine/core";
import { useState } from "react";
import type { Column } from "../../ui/DataTable.tsx";
import { type Item, shownName } from "../item.ts";

/** A selection that lasts from page to page, and the column of boxes that makes it. */
export function useSelection(onPage: readonly Item[]) {
  const [selected, setSelected] = useState<ReadonlyMap<number, Item>>(new Map());
  function set(items: readonly Item[], isOn: boolean) {
    const next = new Map(selected);
    for (const item of items) {
      if (isOn) next.set(item.id, item);
      else next.delete(item.id);
    }
    setSelected(next);
  }
  const count = onPage.filter(({ id }) => selected.has(id)).length;
  const column: Column<Item> = {
    title: "Selected",
    head: (
      <Checkbox
        size="xs"
        radius="sm"
        aria-label="Select all on this page"
        checked={count === onPage.length}
        indeterminate={count > 0 && count < onPage.length}
        onChange={() => set(onPage, count < onPage.length)}
      />
    ),
    cell: (item) => (
      <Checkbox
        size="xs"
        radius="sm"
        aria-label={`Select ${shownName(item)}`}
        checked={selected.has(item.id)}
        onChange={({ target }) => set([item], target.checked)}
      />
    ),
  };
  return {
    column,
    items: [...selected.values()],
    has: ({ id }: { id: number }) => selected.has(id),
    add: (items: readonly Item[]) => set(items, true),
    clear: () => setSelected(new Map()),
  };
}
