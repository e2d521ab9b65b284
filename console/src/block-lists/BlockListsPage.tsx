import { Group, Text } from "@mantine/core";
import { IconBan, IconHelpCircle, IconHistory, IconPencil, IconRefresh, IconTrash } from "@tabler/icons-react";
import { useLocation, useNavigate } from "react-router";
import type { BlockList } from "../../../src/client/lists.ts";
import { useList, useOne } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { counted, number, tlpName } from "../lib/format.ts";
import { IfOwnerAdmin } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { LabelBadge, TagBadge } from "../ui/badges.tsx";
import { CopyButton, DownloadButton, IconButton, LinkButton, MainButton, SmallButton } from "../ui/buttons.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Fact, Facts, Muted, Unset } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { useBlockListDialogs } from "./dialogs.tsx";

/** A large list takes a moment to count, so each size is fetched separately. */
function Size({ list: { name, max } }: { list: BlockList }) {
  const { data, error } = useOne<BlockList>(path`/lists/${name}`);
  if (!data) return <Muted>{error?.message ?? "Counting…"}</Muted>;
  if (data.size === undefined) return <Unset />;
  return (
    <>
      <b>{counted(data.size, "entry", "entries")}</b>
      {max && <Muted> of at most {number(max)}, the highest rated</Muted>}
    </>
  );
}

const pageOf = (name: string) => path`/block-lists/${name}`;

export function ListCard({ list, isOnOwnPage }: { list: BlockList; isOnOwnPage?: boolean }) {
  const [navigate, { search }] = [useNavigate(), useLocation()];
  const leaveFor = (pathname: string) => isOnOwnPage && navigate({ pathname, search }, { replace: true });
  const { explain, edit, rotate, remove } = useBlockListDialogs();
  const { catalog } = useSession();
  const { name, url, types, tags, filters, clearance, format, carve, taxii, ignoreWarnings = [] } = list;
  const isFolder = format === "misp-feed";
  const actions = (
    <>
      {!isOnOwnPage && (
        <LinkButton size="xs" px={10} variant="default" icon={IconHistory} to={pageOf(name)}>
          Entries and history
        </LinkButton>
      )}
      <SmallButton icon={IconHelpCircle} onClick={() => explain(list)}>
        Check a value
      </SmallButton>
      {url && (
        <DownloadButton size="xs" href={url.slice(url.lastIndexOf("/pull/")) + (isFolder ? "?format=plain" : "")}>
          Download
        </DownloadButton>
      )}
      <IfOwnerAdmin>
        <IconButton
          label={`Edit ${name}`}
          icon={IconPencil}
          onClick={() => edit(list, (saved) => leaveFor(pageOf(saved)))}
        />
        <IconButton label={`Give ${name} a new address`} icon={IconRefresh} onClick={() => rotate(list)} />
        <IconButton
          label={`Remove ${name}`}
          icon={IconTrash}
          onClick={() => remove(list, () => leaveFor("/block-lists"))}
        />
      </IfOwnerAdmin>
    </>
  );
  return (
    <Panel title={isOnOwnPage ? "Settings" : name} actions={actions} padded>
      <Facts>
        <Fact label="Size">
          <Size list={list} />
        </Fact>
        <Fact label="Holds">
          <Group gap={6}>
            {types.join(", ")}
            {filters && (
              <>
                <Muted>where</Muted>
                <span className="value">{filters}</span>
              </>
            )}
            {tags.length > 0 && <Muted>tagged</Muted>}
            {tags.map((tag) => (
              <TagBadge key={tag} name={tag} short />
            ))}
            <Muted>up to</Muted>
            <LabelBadge label={{ name: tlpName(clearance), description: "" }} short />
          </Group>
        </Fact>
        <Fact label="Format">
          {catalog.listFormats[format]}
          {isFolder && <Muted> (in MISP, add the address as a network feed in the format "MISP Feed")</Muted>}
          {taxii && <Muted>, and a TAXII 2.1 collection{list.withContext && " with context"}</Muted>}
        </Fact>
        {list.holdAbove !== undefined && (
          <Fact label="Approval">
            Needed for a new value that would cut off more than {counted(list.holdAbove, "client")}.
          </Fact>
        )}
        {carve && <Fact label="Blocks">Warning-listed parts are cut out, and the rest is listed.</Fact>}
        {ignoreWarnings.length > 0 && <Fact label="Ignores">{ignoreWarnings.join(", ")}</Fact>}
        <Fact label="Address">
          {url ? (
            <Group gap={2} wrap="nowrap">
              <Text className="value" truncate>
                {url}
              </Text>
              <CopyButton text={url} label={`Copy the address of ${name}`} />
            </Group>
          ) : (
            <Muted>The address contains a key, so only this owner's admins see it.</Muted>
          )}
        </Fact>
      </Facts>
    </Panel>
  );
}

export function BlockListsPage() {
  const { add } = useBlockListDialogs();
  const lists = useList<BlockList>("/lists");
  const empty = (
    <Panel>
      <Empty icon={IconBan} title="No block lists yet">
        An admin of this owner can create one, and give its address to a firewall, a DNS server or a sensor.
      </Empty>
    </Panel>
  );
  return (
    <Page
      title="Block lists"
      lead="Firewalls and sensors fetch these lists. A list leaves out indicators that are inactive, not malicious, private, excluded or on a warning list."
      actions={
        <IfOwnerAdmin>
          <MainButton onClick={add}>New block list</MainButton>
        </IfOwnerAdmin>
      }
    >
      <Loaded query={lists}>
        {({ rows }) => (rows.length === 0 ? empty : rows.map((list) => <ListCard key={list.id} list={list} />))}
      </Loaded>
    </Page>
  );
}
