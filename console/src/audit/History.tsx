import { Text } from "@mantine/core";
import { usePagedList } from "../api/hooks.ts";
import { shownName } from "../items/item.ts";
import { Pager } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { type AuditEntry, authorOf, keyOf } from "./entry.ts";

export function History({ itemId }: { itemId: number }) {
  const { list, paging } = usePagedList<AuditEntry>(`/items/${itemId}/history`, {}, 6);
  return (
    <Panel title="History" count={paging.total}>
      <Rows list={list} empty={<Hint>Nobody has changed it by hand.</Hint>}>
        {(entry) => (
          <div key={keyOf(entry)}>
            <Text lineClamp={3} className="prose">
              {[entry.action, entry.detail, ...entry.items.filter(({ id }) => id !== itemId).map(shownName)]
                .filter(Boolean)
                .join(": ")}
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
