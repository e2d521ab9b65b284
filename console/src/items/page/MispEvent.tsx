import { Stack } from "@mantine/core";
import type * as schema from "../../../../src/features/misp-events/schema.ts";
import { useOne, usePagedList } from "../../api/hooks.ts";
import { type Column, ListTable, Pager } from "../../ui/DataTable.tsx";
import { Fact, Facts, Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

const DISTRIBUTIONS = {
  organization: "One organization only",
  community: "This community",
  "connected-communities": "Connected communities",
  all: "All communities",
  "sharing-group": "One sharing group",
};

const capitalized = (word = "") => word.charAt(0).toUpperCase() + word.slice(1);

const columns: Column<schema.MispAttribute>[] = [
  {
    title: "Type",
    cell: ({ type, object, relation }) => (
      <>
        <div>{relation ?? type}</div>
        {object && <Muted>of {object}</Muted>}
      </>
    ),
  },
  {
    title: "Value",
    fills: true,
    cell: ({ value, comment, tags, hasAttachment }) => (
      <>
        <div className="value kept-text">{value}</div>
        <Muted>
          {[comment, ...tags, hasAttachment && "Its file is in the MISP export"].filter(Boolean).join(" · ")}
        </Muted>
      </>
    ),
  },
  { title: "Category", cell: ({ category }) => category },
];

function OtherAttributes({ item }: { item: Item }) {
  const { list, paging } = usePagedList<schema.MispAttribute>(`${item.path}/misp/attributes`, {}, 10);
  if (!paging.total) return null;
  const title = "MISP attributes that are no indicator";
  return (
    <Panel title={title} count={paging.total}>
      <ListTable label={title} list={list} paging={paging} columns={columns} rowKey={({ id }) => id} empty={null} />
    </Panel>
  );
}

/** A report is shown as the text that it is, so that none of its links can be clicked. */
function Reports({ item }: { item: Item }) {
  const { list, paging } = usePagedList<schema.MispReport>(`${item.path}/misp/reports`, {}, 5);
  if (!paging.total) return null;
  return (
    <Panel title="Event reports" count={paging.total} padded>
      <Stack gap="xs">
        {list.data?.rows.map(({ id, name, content }) => (
          <details key={id} open={paging.total === 1}>
            <summary>
              <bdi>{name || "Untitled report"}</bdi>
            </summary>
            <div className="kept-text">{content}</div>
          </details>
        ))}
        <Pager {...paging} />
      </Stack>
    </Panel>
  );
}

/** What is kept of an event that came as MISP. Any other Event group has no such panels. */
export function MispEvent({ item }: { item: Item }) {
  const event = useOne<schema.MispEvent>(`${item.path}/misp`).data;
  if (!event?.kept) return null;
  const { creator, threatLevel, analysis, distribution, sharingGroup, published, publishedAt, timestamp, uuid } = event;
  return (
    <>
      <Panel title="MISP event" padded>
        <Facts>
          <Fact label="Creator">
            <bdi>{creator}</bdi>
          </Fact>
          <Fact label="Threat level">{capitalized(threatLevel)}</Fact>
          <Fact label="Analysis">{capitalized(analysis)}</Fact>
          <Fact label="Distribution">
            {distribution && DISTRIBUTIONS[distribution]} {sharingGroup && <Muted>{sharingGroup}</Muted>}
          </Fact>
          <Fact label="Published">{published ? <Time at={publishedAt ?? timestamp} /> : "No"}</Fact>
          <Fact label="Last change">
            <Time at={timestamp} />
          </Fact>
          <Fact label="UUID">
            <span className="value">{uuid}</span>
          </Fact>
        </Facts>
      </Panel>
      <OtherAttributes item={item} />
      <Reports item={item} />
    </>
  );
}
