import { Anchor, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconFileImport } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import type { Feed } from "../../../src/client/intake.ts";
import { useCount, useList } from "../api/hooks.ts";
import type { ItemFields } from "../api/types.ts";
import { FeedHealth, FeedName } from "../feeds/FeedsPage.tsx";
import { ItemLink } from "../items/ItemLink.tsx";
import { ItemTable } from "../items/ItemTable.tsx";
import { useToItem, WITH_METADATA } from "../items/item.ts";
import { daysAgo } from "../items/list/selection-query.ts";
import { counted } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { LinkButton } from "../ui/buttons.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Loaded, Loading, Rows } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Stat } from "../ui/Stat.tsx";
import { Time } from "../ui/Time.tsx";
import { FirstSteps } from "./FirstSteps.tsx";
import { HealthWarnings } from "./HealthWarnings.tsx";
import { MyTasks, OPEN_TASKS } from "./MyTasks.tsx";

const OwnerCharts = lazy(async () => ({ default: (await import("../metrics/OwnerCharts.tsx")).OwnerCharts }));
const CustomMetrics = lazy(async () => ({ default: (await import("../metrics/CustomMetrics.tsx")).CustomMetrics }));

const SeeAll = ({ to, what }: { to: string; what: string }) => (
  <Anchor component={OwnerLink} to={to} aria-label={`See all ${what}`}>
    See all
  </Anchor>
);

function FailingFeeds() {
  const feeds = useList<Feed>("/feeds");
  const failing = feeds.data?.rows.filter(({ health }) => health === "failing" || health === "stale") ?? [];
  return (
    <Panel title="Failing feeds" count={failing.length} actions={<SeeAll what="feeds" to="/feeds" />}>
      <Loaded query={feeds}>
        {({ rows }) =>
          failing.length === 0 ? (
            <Hint>
              {rows.length === 0 ? "There are no feeds yet." : `None of ${counted(rows.length, "feed")} is failing.`}
            </Hint>
          ) : (
            <div className="rows">
              {failing.map((feed) => (
                <Group key={feed.id} justify="space-between" wrap="nowrap">
                  <FeedName feed={feed} />
                  <FeedHealth feed={feed} />
                </Group>
              ))}
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}

function NewGroups() {
  const toItem = useToItem();
  return (
    <Panel title="Newest groups" actions={<SeeAll what="groups" to="/groups" />}>
      <Rows
        list={useList<ItemFields>("/groups", { order: "newest", resultLimit: 5 })}
        empty={<Hint>No incident, report or other group yet.</Hint>}
      >
        {(fields) => (
          <div key={fields.id}>
            <ItemLink item={toItem("group", fields)} />
            <Text size="xs" c="dimmed">
              {fields.type} · <Time at={fields.dateAdded} />
            </Text>
          </div>
        )}
      </Rows>
    </Panel>
  );
}

export function HomePage() {
  const owner = useOwner();
  const newest = useList<ItemFields>("/indicators", { ...WITH_METADATA, resultLimit: 8 });
  const isEmpty = newest.data?.total === 0;
  return (
    <Page
      title="Home"
      heading={owner.name}
      lead="What is new, and what needs your attention."
      actions={
        <IfEditor>
          <LinkButton to="/imports/new" icon={IconFileImport}>
            Import
          </LinkButton>
        </IfEditor>
      }
    >
      <HealthWarnings />
      {isEmpty && <FirstSteps />}
      <SimpleGrid cols={{ base: 2, sm: 4 }}>
        <Stat label="Active indicators" value={newest.data?.total} to="/indicators" />
        <Stat
          label="New in 24 hours"
          value={useCount("/indicators", { filters: `dateAdded>${daysAgo(1)}` })}
          to="/indicators?days=1"
        />
        <Stat label="Groups" value={useCount("/groups")} to="/groups" />
        <Stat label="Open tasks" value={useCount("/tasks", { filters: OPEN_TASKS })} to="/tasks?status=Open" />
      </SimpleGrid>
      <div className="columns">
        <Stack>
          <Suspense fallback={<Loading />}>{newest.data && !isEmpty && <OwnerCharts />}</Suspense>
          <Panel title="Newest indicators" actions={<SeeAll what="indicators" to="/indicators" />}>
            <ItemTable kind="indicator" list={newest} empty={<Hint>They will appear here as they arrive.</Hint>} />
          </Panel>
          <Suspense>
            <CustomMetrics />
          </Suspense>
        </Stack>
        <Stack>
          <MyTasks />
          <FailingFeeds />
          <NewGroups />
        </Stack>
      </div>
    </Page>
  );
}
