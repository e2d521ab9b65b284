import { Button, Group } from "@mantine/core";
import { IconPencil, IconPlayerPause, IconPlayerPlay, IconRadar2, IconRefresh, IconTrash } from "@tabler/icons-react";
import type { Feed, FeedRun } from "../../../src/client/intake.ts";
import { useAction, useList, useOne } from "../api/hooks.ts";
import { withQuery } from "../api/http.ts";
import { OPTION_LABELS } from "../api/wording.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { jobColumns } from "../imports/ImportsPage.tsx";
import { isUnderWay, JobReport } from "../imports/JobReport.tsx";
import { useNameInAddress } from "../lib/address.ts";
import { number } from "../lib/format.ts";
import { IfFeedManager, useOwner } from "../session/owner.tsx";
import { LinkButton, MainButton } from "../ui/buttons.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Fact, Facts, Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { feedPath, useFeedDialogs } from "./dialogs.ts";
import { FeedHealth } from "./FeedsPage.tsx";

const CONNECTOR_NAMES = { taxii: "A TAXII 2.1 collection", "misp-feed": "A MISP feed", "misp-server": "A MISP server" };

const runColumns: Column<FeedRun>[] = [
  { title: "Started", cell: ({ dateAdded }) => <Time at={dateAdded} exact /> },
  {
    title: "Remark",
    fills: true,
    cell: ({ failure, notModified }) => <Muted>{failure ?? (notModified && "The feed had not changed.")}</Muted>,
  },
  ...jobColumns,
  { title: "Withdrawn", numeric: true, optional: true, cell: ({ withdrawn }) => number(withdrawn) },
];

function Runs({ feed, last }: { feed: Feed; last: FeedRun }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const all = `${feedPath(feed)}/runs`;
  const runs = useList<FeedRun>(all, { resultLimit: 20 });
  const run = useOne<FeedRun>(`${all}/${last.id}`).data ?? last;
  const force = () =>
    dialogs.confirm(
      "Force a run?",
      "The feed's current content is accepted, even if that withdraws most of its values.",
      "Force a run",
      () => api.post(all, undefined, { force: true }),
    );
  return (
    <>
      <JobReport
        job={run}
        figures={{ "New in the last run": run.created, Updated: run.updated, Withdrawn: run.withdrawn }}
      />
      <Panel
        title="Recent runs"
        actions={
          run.failure && (
            <Button size="xs" variant="default" onClick={force}>
              {OPTION_LABELS.force}
            </Button>
          )
        }
      >
        <ListTable
          label="Runs"
          list={runs}
          columns={runColumns}
          rowKey={({ id }) => id}
          empty={<Hint>It has not run yet.</Hint>}
        />
      </Panel>
    </>
  );
}

function Overview({ feed }: { feed: Feed }) {
  const { api } = useOwner();
  const { edit, remove } = useFeedDialogs();
  const run = useAction(() => api.post(`${feedPath(feed)}/runs`));
  const pause = useAction(() => api.put(feedPath(feed), { paused: !feed.paused }));
  const { lastRun } = feed;
  const marks = [
    feed.label,
    ...(feed.tag ?? []),
    feed.verdict && `verdict ${feed.verdict}`,
    feed.reliability && `reliability ${feed.reliability}`,
    feed.rating !== undefined && `rating ${feed.rating}`,
    feed.confidence !== undefined && `confidence ${feed.confidence}`,
    feed.expires && `expiry after ${feed.expires}`,
  ].filter(Boolean);
  const plain = { variant: "default", size: "xs" };
  const actions = (
    <IfFeedManager>
      <Group gap="xs">
        <LinkButton {...plain} icon={IconRadar2} to={withQuery("/indicators", { feed: feed.name })}>
          Its indicators
        </LinkButton>
        <MainButton {...plain} icon={IconPencil} onClick={() => edit(feed)}>
          Edit
        </MainButton>
        <MainButton {...plain} icon={feed.paused ? IconPlayerPlay : IconPlayerPause} onClick={() => pause.mutate()}>
          {feed.paused ? "Resume" : "Pause"}
        </MainButton>
        <MainButton {...plain} icon={IconTrash} onClick={() => remove(feed)}>
          Remove
        </MainButton>
        <MainButton
          size="xs"
          icon={IconRefresh}
          loading={run.isPending || isUnderWay(lastRun)}
          onClick={() => run.mutate()}
        >
          Run now
        </MainButton>
      </Group>
    </IfFeedManager>
  );
  return (
    <Page
      title={feed.name}
      above={
        <Crumbs label="Feeds" to="/feeds">
          <FeedHealth feed={feed} />
        </Crumbs>
      }
      actions={actions}
    >
      <Panel padded>
        <Facts>
          <Fact label="Address">
            <span className="value">{feed.url}</span>
          </Fact>
          {feed.connector && <Fact label="Pulled as">{CONNECTOR_NAMES[feed.connector]}</Fact>}
          <Fact label="Fetched every">{feed.every}</Fact>
          <Fact label="Last success">
            <Time at={feed.lastSuccess} />
          </Fact>
          <Fact label="Next run">
            <Time at={feed.nextRun} />
          </Fact>
          {feed.failures > 0 && <Fact label="Failures in a row">{feed.failures}</Fact>}
          {marks.length > 0 && <Fact label="Its values get">{marks.join(", ")}</Fact>}
        </Facts>
      </Panel>
      {lastRun &&
        (isUnderWay(lastRun) ? (
          <JobReport job={lastRun} figures={{}} />
        ) : (
          <Runs key={lastRun.id} feed={feed} last={lastRun} />
        ))}
    </Page>
  );
}

export function FeedPage() {
  const feed = useOne<Feed>(
    feedPath({ name: useNameInAddress() }),
    {},
    { pollWhile: ({ lastRun }) => isUnderWay(lastRun) },
  );
  return <Loaded query={feed}>{(loaded) => <Overview feed={loaded} />}</Loaded>;
}
