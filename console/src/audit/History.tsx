import { Text } from "@mantine/core";
import { usePagedList } from "../api/hooks.ts";
import { shownName } from "../items/item.ts";
import { Pager } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { type AuditEntry, authorOf, keyOf } from "./entry.ts";

/** A change that links two items is described by naming the other item. */
function describe({ action, detail, items }: AuditEntry, itemId: number): string {
  const other = items.find(({ id }) => id !== itemId);
  const isOnlyAType = items.some(({ type }) => type === detail);
  return [
    other ? action.replace(/^Associate the .*/, "Associate with").replace(/( with) the .*/, "$1") : action,
    other && shownName(other),
    !isOnlyAType && detail,
  ]
    .filter(Boolean)
    .join(": ");
}

export function History({ itemId }: { itemId: number }) {
  const { list, paging } = usePagedList<AuditEntry>(`/items/${itemId}/history`, {}, 6);
  return (
    <Panel title="History" count={paging.total}>
      <Rows list={list} empty={<Hint>No change is on record.</Hint>}>
        {(entry) => (
          <div key={keyOf(entry)}>
            <Text lineClamp={3} className="prose">
              {describe(entry, itemId)}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {authorOf(entry)} · <Time at={entry.time} />
            </Text>
          </div>
        )}
      </Rows>
      <Pager {...paging} brief />
    </Panel>
  );
}
