import { Anchor, Group, Text } from "@mantine/core";
import { useState } from "react";
import type { Source } from "../../../src/client/intake.ts";
import { detailBeside } from "../../../src/values/terms/changes.ts";
import { useList } from "../api/hooks.ts";
import { type Item, shownName } from "../items/item.ts";
import { IfOwnerAdmin } from "../session/owner.tsx";
import { SourceName } from "../sources/SourceName.tsx";
import { Pager } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { Changes } from "./Changes.tsx";
import { type AuditEntry, authorOf, keyOf, useEntries } from "./entry.ts";

/** A change that links two items is described by naming the other item. */
function describe(entry: AuditEntry, itemId: number): string {
  const [{ action, items }, detail] = [entry, detailBeside(entry)];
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
  const [words, setWords] = useState("");
  const { list, paging } = useEntries(`/items/${itemId}/history`, { words: words.trim() }, 6);
  const toTrail = (
    <IfOwnerAdmin>
      <Anchor component={OwnerLink} to={`/audit?item=${itemId}`} size="xs">
        In the audit trail
      </Anchor>
    </IfOwnerAdmin>
  );
  return (
    <Panel title="History" count={paging.total} actions={toTrail}>
      <Group px="md" pt="xs">
        <TextFilter label="Search the history" value={words} onChange={setWords} />
      </Group>
      <Rows list={list} empty={<Hint>{words ? "No change has all of these words." : "No change is on record."}</Hint>}>
        {(entry) => (
          <div key={keyOf(entry)}>
            <Text lineClamp={3} className="prose">
              <Action entry={entry} itemId={itemId} sources={sources} />
            </Text>
            <Changes entry={entry} />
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
