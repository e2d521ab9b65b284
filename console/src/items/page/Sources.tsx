import { Anchor, Group, Text } from "@mantine/core";
import type { Source } from "../../../../src/client/intake.ts";
import { useList } from "../../api/hooks.ts";
import { path } from "../../api/http.ts";
import { capital } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { StatusBadge } from "../../ui/badges.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Rows } from "../../ui/Loaded.tsx";
import { OwnerLink } from "../../ui/OwnerLink.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

function SourceRow({ source: { id, kind, name, live, firstSeen, lastSeen, expires } }: { source: Source }) {
  const { canEdit, clearance } = useOwner();
  // Only these users may open the imports of others.
  const opensImports = canEdit && clearance === "red";
  const href = kind === "import" ? `/imports/${id}` : path`/feeds/${name}`;
  return (
    <div>
      <Group justify="space-between" gap="xs" wrap="nowrap">
        <Text fw={500} truncate>
          {kind === "user" || (kind === "import" && !opensImports) ? (
            name
          ) : (
            <Anchor component={OwnerLink} to={href}>
              {name}
            </Anchor>
          )}
        </Text>
        {!live && <StatusBadge status="Withdrawn" />}
      </Group>
      <Text size="xs" c="dimmed">
        {capital(kind)} · first seen <Time at={firstSeen} />
        {lastSeen !== firstSeen && (
          <>
            {" "}
            · last <Time at={lastSeen} />
          </>
        )}
        {live && expires && (
          <>
            {" "}
            · expires <Time at={expires} />
          </>
        )}
      </Text>
    </div>
  );
}

export function Sources({ item }: { item: Item }) {
  const list = useList<Source>(`${item.path}/sources`);
  return (
    <Panel title="Sources" count={list.data?.total}>
      <Rows list={list} empty={<Hint>No user, import or feed claims it now.</Hint>}>
        {(source) => <SourceRow key={source.id} source={source} />}
      </Rows>
    </Panel>
  );
}
