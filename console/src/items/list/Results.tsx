import { Button, Group, Text } from "@mantine/core";
import { IconArrowsSort } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { LONGEST_PAGE } from "../../api/client.ts";
import { useCount, useList } from "../../api/hooks.ts";
import type { Query } from "../../api/http.ts";
import type { ItemFields } from "../../api/types.ts";
import { useAddress } from "../../lib/address.ts";
import { counted, number } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { notifyFailure } from "../../ui/notify.ts";
import { Panel } from "../../ui/Panel.tsx";
import { itemColumns } from "../columns.tsx";
import { ItemTable } from "../ItemTable.tsx";
import { type Item, type Kind, useToItem, WITH_METADATA } from "../item.ts";
import { ExportMenu } from "./ExportMenu.tsx";
import { SelectionActions } from "./SelectionActions.tsx";
import { useSelection } from "./useSelection.tsx";

const PAGE_SIZE = 50;
/** Each selected item costs a request, and an export is put together in the browser. */
const [MOST_SELECTED, MOST_EXPORTED] = [2000, 100_000];

export function Results({ kind, path, query, empty }: { kind: Kind; path: string; query: Query; empty: ReactNode }) {
  const { api } = useOwner();
  const toItem = useToItem();
  const [params, change] = useAddress();
  const page = Math.max(1, Math.floor(Number(params.page)) || 1);
  const order = params.order === "oldest" ? "oldest" : "newest";
  const ordered = { ...query, ...WITH_METADATA, order };
  // Counting may take longer than fetching the page, so the total is fetched separately.
  const total = useCount(path, query);
  const list = useList<ItemFields>(
    path,
    { ...ordered, resultStart: (page - 1) * PAGE_SIZE, resultLimit: PAGE_SIZE },
    { keepPrevious: true },
  );
  const selection = useSelection(list.data?.rows.map((fields) => toItem(kind, fields)) ?? []);

  async function loadAll(): Promise<Item[]> {
    if ((total ?? 0) > MOST_EXPORTED) {
      throw new Error(
        `An export holds at most ${number(MOST_EXPORTED)} rows. Narrow the filters, or use a block list or the bulk report.`,
      );
    }
    const items = new Map<number, Item>();
    for (let start = 0, isFull = true; isFull; start += LONGEST_PAGE) {
      const { rows } = await api.list<ItemFields>(path, { ...ordered, resultStart: start, resultLimit: LONGEST_PAGE });
      for (const fields of rows) items.set(fields.id, toItem(kind, fields));
      isFull = rows.length === LONGEST_PAGE;
    }
    return [...items.values()];
  }
  const selectAll = useMutation({ mutationFn: loadAll, onSuccess: selection.add, onError: notifyFailure });
  function setPage(next: number) {
    change({ page: next > 1 ? String(next) : undefined });
    scrollTo({ top: 0 });
  }

  const selectedCount = selection.items.length;
  const bar =
    selectedCount > 0 ? (
      <>
        <Text fw={600}>{number(selectedCount)} selected</Text>
        {total !== undefined && total > selectedCount && total <= MOST_SELECTED && (
          <Button size="compact-xs" variant="subtle" loading={selectAll.isPending} onClick={() => selectAll.mutate()}>
            Select all {number(total)}
          </Button>
        )}
        <Button size="compact-xs" variant="subtle" mr="auto" onClick={selection.clear}>
          Select none
        </Button>
        <IfEditor>
          <SelectionActions kind={kind} items={selection.items} clear={selection.clear} />
        </IfEditor>
        <ExportMenu kind={kind} label="Export" load={() => selection.items} />
      </>
    ) : (
      <>
        <Text c="dimmed" mr="auto" role="status">
          {total === undefined ? "Counting…" : counted(total, kind)}
        </Text>
        <SmallButton
          icon={IconArrowsSort}
          onClick={() => change({ order: order === "newest" ? "oldest" : undefined, page: undefined })}
        >
          {order === "newest" ? "Newest first" : "Oldest first"}
        </SmallButton>
        <ExportMenu kind={kind} label="Export all" load={loadAll} />
      </>
    );
  return (
    <Panel>
      {Boolean(list.data?.rows.length) && !list.isError && (
        <Group className="panel-head sticky" gap={6}>
          {bar}
        </Group>
      )}
      <ItemTable
        kind={kind}
        list={list}
        columns={[selection.column, ...itemColumns[kind]]}
        isSelected={selection.has}
        paging={{ page, size: PAGE_SIZE, total, setPage }}
        empty={page > 1 && total ? <Hint>The list ends before this page.</Hint> : empty}
      />
    </Panel>
  );
}
