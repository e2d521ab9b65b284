import { Button, Group, Text } from "@mantine/core";
import { IconArrowsSort } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { ItemSelection } from "../../../../src/values/terms/bulk-actions.ts";
import { LONGEST_PAGE } from "../../api/client.ts";
import { useCount, useList } from "../../api/hooks.ts";
import type { Query } from "../../api/http.ts";
import type { ItemFields } from "../../api/types.ts";
import { useAddress } from "../../lib/address.ts";
import { counted, number } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { itemColumns } from "../columns.tsx";
import { ItemTable } from "../ItemTable.tsx";
import { type Item, type Kind, shownName, useToItem, WITH_METADATA } from "../item.ts";
import { ExportMenu } from "./ExportMenu.tsx";
import { SelectionActions } from "./SelectionActions.tsx";
import { isFiltered } from "./selection-query.ts";
import { useSelection } from "./useSelection.tsx";

const PAGE_SIZE = 50;
/** An export is put together in the browser. */
const MOST_EXPORTED = 100_000;
const READS_AT_ONCE = 5;

interface Props {
  kind: Kind;
  path: string;
  query: Query;
  /** The same items as the path and the query list. */
  whole: ItemSelection;
  empty: ReactNode;
}

export function Results({ kind, path, query, whole, empty }: Props) {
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
  /** A row may have been labelled, or made private, since it was ticked. */
  async function loadTicked(): Promise<Item[]> {
    const latest = async (item: Item) => {
      const fields = await api
        .one<ItemFields>("GET", item.path, undefined, { includes: WITH_METADATA.includes })
        .catch((error) => {
          if (error.status !== 404) throw error;
          throw new Error(
            `${shownName(item)} has been deleted or hidden since you selected it. Select the rows again.`,
          );
        });
      return toItem(kind, { type: item.fields.type, ...fields });
    };
    const items: Item[] = [];
    for (let start = 0; start < selection.items.length; start += READS_AT_ONCE)
      items.push(...(await Promise.all(selection.items.slice(start, start + READS_AT_ONCE).map(latest))));
    return items;
  }
  function setPage(next: number) {
    change({ page: next > 1 ? String(next) : undefined });
    scrollTo({ top: 0 });
  }

  const { isWhole, items } = selection;
  const selectedCount = isWhole ? (total ?? 0) : items.length;
  const { all: _all, ...narrowing } = whole;
  const shown = isFiltered(params) ? { selection: narrowing, total } : undefined;
  const bundle = kind === "indicator" || kind === "group" ? { list: shown } : undefined;
  const bar =
    selectedCount > 0 ? (
      <>
        <Text fw={600}>{number(selectedCount)} selected</Text>
        {total !== undefined && total > selectedCount && (
          <Button size="compact-xs" variant="subtle" onClick={selection.selectWhole}>
            Select all {number(total)}
          </Button>
        )}
        <Button size="compact-xs" variant="subtle" mr="auto" onClick={selection.clear}>
          Select none
        </Button>
        <IfEditor>
          <SelectionActions
            selection={isWhole ? whole : { kind, ids: items.map(({ id }) => id) }}
            count={selectedCount}
            rows={items}
            clear={selection.clear}
          />
        </IfEditor>
        <ExportMenu
          kind={kind}
          label="Export"
          load={isWhole ? loadAll : loadTicked}
          bundle={isWhole ? bundle : undefined}
        />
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
        <ExportMenu kind={kind} label="Export all" load={loadAll} bundle={bundle} />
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
