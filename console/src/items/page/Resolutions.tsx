import type { DnsResolution } from "../../../../src/api/threatconnect/schema/index.ts";
import { usePagedList } from "../../api/hooks.ts";
import type { ItemFields } from "../../api/types.ts";
import { type Column, ListTable } from "../../ui/DataTable.tsx";
import { IndicatorValue } from "../../ui/IndicatorValue.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import { ItemTable } from "../ItemTable.tsx";
import { hrefOf, type Item } from "../item.ts";

const columns: Column<DnsResolution>[] = [
  {
    title: "Addresses",
    fills: true,
    cell: ({ addresses }) =>
      addresses.map(({ id, ip }) => (
        <IndicatorValue key={ip} type="Address" value={ip} href={id ? hrefOf("indicator", id) : undefined} />
      )),
  },
  { title: "Resolved", cell: ({ resolutionDate }) => <Time at={resolutionDate} exact /> },
];

/** A host's addresses over time, or the hosts that have had an address. Without any, there is no panel. */
export function Resolutions({ item }: { item: Item }) {
  const { list, paging } = usePagedList<DnsResolution & ItemFields>(`${item.path}/dnsResolutions`, {}, 10);
  if (!paging.total) return null;
  return (
    <Panel title="DNS resolutions" count={paging.total}>
      {item.type === "Host" ? (
        <ListTable
          label="DNS resolutions"
          list={list}
          paging={paging}
          columns={columns}
          rowKey={(_row, index) => index}
          empty={null}
        />
      ) : (
        <ItemTable kind="indicator" list={list} paging={paging} empty={null} />
      )}
    </Panel>
  );
}
