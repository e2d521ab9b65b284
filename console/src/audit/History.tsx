import { Text } from "@mantine/core";
import type { Source } from "../../../src/client/intake.ts";
import { describeChange } from "../../../src/values/changes.ts";
import { useList, usePagedList } from "../api/hooks.ts";
import { type Item, shownName } from "../items/item.ts";
import { capital } from "../lib/format.ts";
import { SourceName } from "../sources/SourceName.tsx";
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

/** An import is named only while it is among the item's sources, where the reader sees its name anyway. */
function Action({ entry, itemId, sources }: { entry: AuditEntry; itemId: number; sources: Source[] }) {
  const source = sources.find(({ kind, id }) => kind === "import" && entry.detail === `import ${id}`);
  if (!source) return describe(entry, itemId);
  return (
    <>
      Imported from <SourceName source={source} />
    </>
  );
}

export function History({ item: { id: itemId, kind, path } }: { item: Item }) {
  const sources = useList<Source>(`${path}/sources`, {}, { enabled: kind === "indicator" }).data?.rows ?? [];
  const { list, paging } = usePagedList<AuditEntry>(`/items/${itemId}/history`, {}, 6);
  return (
    <Panel title="History" count={paging.total}>
      <Rows list={list} empty={<Hint>No change is on record.</Hint>}>
        {(entry) => (
          <div key={keyOf(entry)}>
            <Text lineClamp={3} className="prose">
              <Action entry={entry} itemId={itemId} sources={sources} />
            </Text>
            {[...new Set(entry.changes?.map(describeChange))].map((change) => (
              <Text key={change} size="xs" lineClamp={3} title={change} className="prose">
                {capital(change)}
              </Text>
            ))}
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
