import { Checkbox } from "@mantine/core";
import { useState } from "react";
import type { Column } from "../../ui/DataTable.tsx";
import { type Item, shownName } from "../item.ts";

/** A selection that lasts from page to page, and the column of boxes that makes it. It may also be the whole list. */
export function useSelection(onPage: readonly Item[]) {
  const [selected, setSelected] = useState<ReadonlyMap<number, Item>>(new Map());
  const [isWhole, setWhole] = useState(false);
  const has = ({ id }: { id: number }) => isWhole || selected.has(id);
  function set(items: readonly Item[], isOn: boolean) {
    // Unticking a row of the whole list leaves the rest of its page selected.
    const next = new Map(isWhole ? onPage.map((item) => [item.id, item]) : selected);
    setWhole(false);
    for (const item of items) {
      if (isOn) next.set(item.id, item);
      else next.delete(item.id);
    }
    setSelected(next);
  }
  const count = onPage.filter(has).length;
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
        checked={has(item)}
        onChange={({ target }) => set([item], target.checked)}
      />
    ),
  };
  return {
    column,
    isWhole,
    /** Of the whole list, only the rows of this page. */
    items: isWhole ? [...onPage] : [...selected.values()],
    has,
    selectWhole: () => setWhole(true),
    clear() {
      setWhole(false);
      setSelected(new Map());
    },
  };
}
