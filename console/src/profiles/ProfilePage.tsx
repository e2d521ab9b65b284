import { Spoiler, Stack, Text, Timeline } from "@mantine/core";
import { IconFileDescription, IconShieldLock } from "@tabler/icons-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Profile } from "../../../src/client/search.ts";
import { useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useBlockListDialogs } from "../block-lists/dialogs.tsx";
import { Flags, ItemLink } from "../items/ItemLink.tsx";
import { hrefOf, type Item } from "../items/item.ts";
import { WithItem } from "../items/page/ItemPage.tsx";
import { number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { Rating } from "../ui/badges.tsx";
import { LinkButton, SmallButton } from "../ui/buttons.tsx";
import { type Column, DataTable, PagedTable, Pager } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Fact, Facts, Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { NameLink } from "../ui/NameLink.tsx";
import { useHrefInOwner } from "../ui/OwnerLink.tsx";
import { Crumbs, Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { GroupLink, GroupRow } from "./links.tsx";
import { Matrix } from "./Matrix.tsx";

const PAGE_SIZE = 15;

/** ATT&CK's descriptions are full of Markdown links and citation marks. The group's own page shows the text as it is. */
const withoutMarkup = (text: string) =>
  text.replace(/\[([^[\]]{1,200})\]\(https?:[^\s()]{1,500}\)/g, "$1").replace(/ ?\(Citation: [^()]{1,200}\)/g, "");

function About({ profile: { group, namesakes } }: { profile: Profile }) {
  return (
    <Panel title="About" padded>
      <Facts>
        {group.revoked && <Fact label="Revoked">Its sources have taken it back.</Fact>}
        <Fact label="Also known as">{group.aliases.length > 0 ? group.aliases.join(", ") : undefined}</Fact>
        {group.externalId && <Fact label="External id">{group.externalId}</Fact>}
        {namesakes.length > 0 && (
          <Fact label="Also gathers">
            {namesakes.map(({ id, name, securityLabel }) => (
              <NameLink key={id} to={hrefOf("group", id)} name={securityLabel ? `${name} (${securityLabel})` : name} />
            ))}
          </Fact>
        )}
      </Facts>
      {group.description && (
        <Spoiler maxHeight={104} showLabel="Show all" hideLabel="Show less" mt="xs">
          <Text className="prose">{withoutMarkup(group.description)}</Text>
        </Spoiler>
      )}
    </Panel>
  );
}

function Relationships({ profile: { group, related, matrix } }: { profile: Profile }) {
  const onMatrix = new Set(matrix.flatMap(({ techniques }) => techniques.map(({ id }) => id)));
  const rows = related.filter(({ id }) => !onMatrix.has(id));
  const end = (side: "from" | "to") => (row: Profile["related"][number]) =>
    row.direction === side ? <Muted>{row.through ?? group.name}</Muted> : <GroupLink group={row} />;
  const columns: Column<Profile["related"][number]>[] = [
    {
      title: "Source",
      cell: (row) => (
        <Text maw="16rem" truncate>
          {end("from")(row)}
        </Text>
      ),
    },
    { title: "Relationship", cell: ({ relationship }) => relationship },
    { title: "Target", fills: true, cell: end("to") },
    { title: "Type", cell: ({ type }) => <Muted>{type}</Muted> },
  ];
  return (
    <Panel title="Relationships" count={rows.length}>
      {rows.length === 0 ? (
        <Hint>No actor, malware or other group is related to it yet.</Hint>
      ) : (
        <PagedTable label="Relationships" rows={rows} columns={columns} size={10} rowKey={(_row, index) => index} />
      )}
    </Panel>
  );
}

const indicatorColumns: Column<Profile["indicators"][number]>[] = [
  { title: "Value", fills: true, cell: (row) => <ItemLink item={{ ...row, kind: "indicator", name: row.summary }} /> },
  {
    title: "Type",
    cell: ({ id, type, verdict }) => (
      <>
        <Muted>{type}</Muted> <Flags fields={{ id, verdict }} />
      </>
    ),
  },
  {
    title: "Through",
    cell: ({ through }) => (
      <Text maw="14rem" truncate>
        {through}
      </Text>
    ),
  },
  { title: "Rating", optional: true, cell: ({ rating }) => <Rating value={rating} /> },
];

function MakeBlockList({ group }: Pick<Profile, "group">) {
  const [dialogs, navigate, hrefInOwner] = [useBlockListDialogs(), useNavigate(), useHrefInOwner()];
  const initial = { name: group.name, filters: `profile=${group.id}`, types: ["Address", "CIDR", "Host", "URL"] };
  const open = (name: string) => navigate(hrefInOwner(path`/block-lists/${name}`));
  return (
    <SmallButton icon={IconShieldLock} onClick={() => dialogs.addWith(initial, open)}>
      Make a block list
    </SmallButton>
  );
}

function Reports({ profile: { reports, reportCount } }: { profile: Profile }) {
  const [page, setPage] = useState(1);
  const shown = reports.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return (
    <Panel title="Timeline" count={reportCount}>
      {reports.length === 0 ? (
        <Hint>No report, event or incident is linked to it yet.</Hint>
      ) : (
        <Timeline m="md" bulletSize={10} lineWidth={2} active={shown.length}>
          {shown.map((report) => (
            <Timeline.Item key={report.id} mt={report === shown[0] ? 0 : "sm"}>
              <GroupRow group={report} date={report.date} />
            </Timeline.Item>
          ))}
        </Timeline>
      )}
      <Pager page={page} size={PAGE_SIZE} total={reports.length} setPage={setPage} brief />
      {reportCount > reports.length && <Hint>These are the newest {number(reports.length)}.</Hint>}
    </Panel>
  );
}

function Gathered({ item }: { item: Item }) {
  const { canAdminister } = useOwner();
  const [page, setPage] = useState(1);
  const slice = { resultStart: (page - 1) * PAGE_SIZE, resultLimit: PAGE_SIZE };
  const query = useOne<Profile>(`${item.path}/profile`, slice, { keepPrevious: true });
  const above = (
    <Crumbs label="Groups" to="/groups">
      <Muted>/&ensp;{item.type}&ensp;/&ensp;Profile</Muted>
    </Crumbs>
  );
  const details = (
    <LinkButton size="xs" variant="default" icon={IconFileDescription} to={item.href}>
      Details
    </LinkButton>
  );
  return (
    <Page title={item.name} heading={<bdi>{item.name}</bdi>} above={above} actions={details}>
      <Loaded query={query}>
        {(profile) => (
          <>
            <About profile={profile} />
            <Matrix matrix={profile.matrix} />
            <div className="columns">
              <Stack>
                <Relationships profile={profile} />
                <Panel
                  title="Active indicators"
                  count={profile.indicatorCount}
                  actions={canAdminister && <MakeBlockList group={profile.group} />}
                >
                  {profile.indicatorCount === 0 ? (
                    <Hint>No active indicator is linked to it, or to what it uses.</Hint>
                  ) : (
                    <DataTable
                      label="Indicators"
                      rows={profile.indicators}
                      columns={indicatorColumns}
                      rowKey={({ id }) => id}
                    />
                  )}
                  <Pager page={page} size={PAGE_SIZE} total={profile.indicatorCount} setPage={setPage} />
                </Panel>
              </Stack>
              <Stack>
                <Reports profile={profile} />
                {profile.others.length > 0 && (
                  <Panel title="Others of this name">
                    <div className="rows">
                      {profile.others.map((other) => (
                        <div key={other.id} className="prose">
                          <GroupLink group={other} /> <Muted>{`${other.type} · ${other.ownerName}`}</Muted>
                        </div>
                      ))}
                    </div>
                  </Panel>
                )}
              </Stack>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

export const ProfilePage = () => <WithItem>{(item) => <Gathered key={item.id} item={item} />}</WithItem>;
