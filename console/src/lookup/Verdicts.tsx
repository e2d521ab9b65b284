import { Badge, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconFileImport } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { Lookup, LookupMatch } from "../../../src/client/lists.ts";
import { Flags, ItemLink } from "../items/ItemLink.tsx";
import { GroupLinks } from "../profiles/links.tsx";
import { IfEditor } from "../session/owner.tsx";
import { Rating } from "../ui/badges.tsx";
import { SmallButton } from "../ui/buttons.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";

const HOW: Record<LookupMatch["via"], string> = {
  exact: "",
  cidr: "block that contains it",
  parentDomain: "parent domain",
  host: "its host",
};

const Match = ({ match }: { match: LookupMatch }) => (
  <Group gap="2px var(--mantine-spacing-xs)" className="one-line-if-wide">
    <ItemLink item={{ ...match, kind: "indicator", name: match.summary }} />
    {match.via !== "exact" && (
      <Badge color="gray" miw="max-content">
        {HOW[match.via]}
      </Badge>
    )}
    <Flags fields={{ id: match.id, active: match.active, verdict: match.verdict }} />
    <Text c="dimmed" ml="auto" flex="none" maw="10rem" truncate>
      {match.ownerName}
    </Text>
    <Group w={64} flex="none">
      <Rating value={match.rating} />
    </Group>
  </Group>
);

function NamesBehind({ match: { actors = [], reports = [] } }: { match: LookupMatch }) {
  if (actors.length + reports.length === 0) return null;
  return (
    <Text size="xs" c="dimmed" className="prose">
      Behind it: <GroupLinks groups={[...actors, ...reports]} />
    </Text>
  );
}

const Warnings = ({ names }: { names: string[] }) => (
  <Group gap={4} w="max-content" maw="min(24rem, 85cqw)">
    {names.map((name) => (
      <Badge
        key={name}
        color="yellow"
        title={`On the warning list ${name}`}
        leftSection={<IconAlertTriangle size={12} aria-label="Warning" />}
      >
        {name}
      </Badge>
    ))}
  </Group>
);

const value: Column<Lookup> = {
  title: "Value",
  fills: true,
  cell: ({ type = "", summary, value }) => <IndicatorValue type={type} value={summary ?? value} />,
};
const type: Column<Lookup> = { title: "Type", cell: (entry) => <Muted>{entry.type}</Muted> };
const warnings: Column<Lookup> = { title: "Warning lists", cell: (entry) => <Warnings names={entry.warnings} /> };
const matches: Column<Lookup> = {
  title: "Matches, with owner and rating",
  cell: (entry) => (
    <Stack gap={2} w="clamp(24rem, 58cqw, 48rem)" maw="100%">
      {entry.matches.map((match) => (
        <div key={`${match.id} ${match.via}`}>
          <Match match={match} />
          <NamesBehind match={match} />
        </div>
      ))}
      <Warnings names={entry.warnings} />
    </Stack>
  ),
};

function Section({
  title,
  entries,
  columns,
  actions,
}: {
  title: string;
  entries: Lookup[];
  columns: Column<Lookup>[];
  actions?: ReactNode;
}) {
  if (entries.length === 0) return null;
  return (
    <Panel title={title} count={entries.length} actions={actions}>
      <PagedTable label={title} columns={columns} rows={entries} size={50} rowKey={(entry) => entry.value} />
    </Panel>
  );
}

export function Verdicts({ values }: { values: Lookup[] }) {
  const navigate = useNavigate();
  const unmatched = values.filter((entry) => entry.matches.length === 0);
  const unknown = unmatched.filter((entry) => entry.warnings.length === 0);
  const importUnknown = (
    <IfEditor>
      <SmallButton
        icon={IconFileImport}
        onClick={() => navigate("/imports/new", { state: unknown.map(({ summary }) => summary).join("\n") })}
      >
        Import {unknown.length === 1 ? "it" : "these"}
      </SmallButton>
    </IfEditor>
  );
  return (
    <>
      <Section title="Known" entries={values.filter((entry) => entry.matches.length > 0)} columns={[value, matches]} />
      <Section
        title="Probably harmless"
        entries={unmatched.filter((entry) => entry.warnings.length > 0)}
        columns={[value, warnings, type]}
      />
      <Section title="Unknown" entries={unknown} columns={[value, type]} actions={importUnknown} />
    </>
  );
}
