import { Anchor, Group, Text } from "@mantine/core";
import type { RecordedHit, Traffic } from "../../../src/features/traffic/schema.ts";
import { useOne, usePagedList } from "../api/hooks.ts";
import type { Item } from "../items/item.ts";
import { counted } from "../lib/format.ts";
import { Pager } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { useNetwork } from "./access.ts";

const SHOWN = 5;

const ClientRow = ({ client, sensor, count, lastSeen }: Omit<RecordedHit, "firstSeen">) => (
  <Group gap="xs">
    <Text mr="auto" className="prose">
      {client ? <bdi className="value">{client}</bdi> : <Muted>No client named</Muted>}
      {sensor && <Muted> at {sensor}</Muted>}
    </Text>
    <Muted>
      {counted(count, "time")} · <Time at={lastSeen} />
    </Muted>
  </Group>
);

function Remembered({ item }: { item: Item }) {
  const all = (
    <Anchor component={OwnerLink} to={`/traffic?value=${encodeURIComponent(item.name)}`} size="sm">
      Details
    </Anchor>
  );
  return (
    <Panel title="Our traffic" actions={all}>
      <Loaded query={useOne<Traffic>("/traffic", { value: item.name })}>
        {({ count, clientCount, byClient }) => (
          <div className="rows">
            <Text c={count > 0 ? undefined : "dimmed"}>
              {count > 0
                ? `Contacted ${counted(count, "time")} by ${counted(clientCount, "client")}`
                : "No contact is remembered."}
            </Text>
            {byClient.slice(0, SHOWN).map((seen) => (
              <ClientRow key={seen.client} {...seen} />
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

function Recorded({ item }: { item: Item }) {
  const { list, paging } = usePagedList<RecordedHit>(`${item.path}/hits`, undefined, SHOWN);
  if (!list.data?.rows.length) return null;
  return (
    <Panel title="Hits in our logs">
      <div className="rows">
        {list.data.rows.map((hit) => (
          <ClientRow key={`${hit.client} ${hit.sensor}`} {...hit} />
        ))}
      </div>
      <Pager {...paging} brief />
    </Panel>
  );
}

/** What our own network has had to do with an indicator. It is there only for those who may see clients. */
export function OwnTraffic({ item }: { item: Item }) {
  if (!useNetwork()) return null;
  return (
    <>
      {["Host", "Address", "CIDR"].includes(item.type) && <Remembered item={item} />}
      {Boolean(item.fields.observationCount) && <Recorded item={item} />}
    </>
  );
}
