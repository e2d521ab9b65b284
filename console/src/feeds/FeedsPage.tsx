import { Text } from "@mantine/core";
import { IconBooks, IconRss, IconServer } from "@tabler/icons-react";
import type { Feed } from "../../../src/client/intake.ts";
import { useList } from "../api/hooks.ts";
import { isUnderWay } from "../imports/JobReport.tsx";
import { capital, number } from "../lib/format.ts";
import { IfFeedManager } from "../session/owner.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { LinkButton, MainButton } from "../ui/buttons.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted, Unset } from "../ui/Facts.tsx";
import { NameLink } from "../ui/NameLink.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { useBrowseDialog } from "./Browse.tsx";
import { feedPath, useFeedDialogs } from "./dialogs.ts";

export const FeedHealth = ({ feed }: { feed: Feed }) => (
  <StatusBadge status={isUnderWay(feed.lastRun) ? "Running" : capital(feed.health)} />
);

/** A feed's name. Below it is the reason for its last failure, or else its address. */
export const FeedName = ({ feed }: { feed: Feed }) => (
  <div style={{ minWidth: 0 }}>
    <NameLink to={feedPath(feed)} name={feed.name} />
    <Text size="xs" c="dimmed" lineClamp={2} className="prose">
      {feed.lastRun?.failure ?? feed.url}
    </Text>
  </div>
);

const columns: Column<Feed>[] = [
  { title: "Feed", fills: true, cell: (feed) => <FeedName feed={feed} /> },
  { title: "Health", cell: (feed) => <FeedHealth feed={feed} /> },
  {
    title: "Values",
    numeric: true,
    cell: ({ indicatorCount }) => (indicatorCount === undefined ? <Unset /> : number(indicatorCount)),
  },
  { title: "Every", optional: true, cell: ({ every }) => <Muted>{every}</Muted> },
  {
    title: "Last success",
    cell: ({ lastSuccess }) => (
      <Muted>
        <Time at={lastSuccess} />
      </Muted>
    ),
  },
  {
    title: "Next run",
    optional: true,
    cell: ({ nextRun }) => (
      <Muted>
        <Time at={nextRun} />
      </Muted>
    ),
  },
];

export function FeedsPage() {
  const { add } = useFeedDialogs();
  const browse = useBrowseDialog();
  const list = useList<Feed>(
    "/feeds",
    {},
    { pollWhile: ({ rows }) => rows.some(({ lastRun }) => isUnderWay(lastRun)) },
  );
  const empty = (
    <Empty icon={IconRss} title="No feeds yet">
      An admin of this owner can add the address of any list, CSV, STIX or MISP file, or choose from the catalog.
    </Empty>
  );
  return (
    <Page
      title="Feeds"
      lead="Lists that are fetched on a schedule. A value that leaves its feed is withdrawn."
      actions={
        <IfFeedManager>
          <LinkButton to="/catalog" icon={IconBooks} variant="default">
            Choose from the catalog
          </LinkButton>
          <MainButton icon={IconServer} variant="default" onClick={browse}>
            Browse a TAXII server
          </MainButton>
          <MainButton onClick={() => add()}>New feed</MainButton>
        </IfFeedManager>
      }
    >
      <Panel>
        <ListTable label="Feeds" list={list} columns={columns} rowKey={({ id }) => id} empty={empty} />
      </Panel>
    </Page>
  );
}
