import { Group } from "@mantine/core";
import type { ItemFields } from "../api/types.ts";
import { LabelBadge, StatusBadge, TagBadge } from "../ui/badges.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { NameLink } from "../ui/NameLink.tsx";
import { hrefOf, type Item } from "./item.ts";

export function ItemLink({ item: { id, kind, type, name } }: { item: Pick<Item, "id" | "kind" | "type" | "name"> }) {
  if (kind === "indicator") return <IndicatorValue type={type} value={name} href={hrefOf(kind, id)} />;
  return <NameLink to={hrefOf(kind, id)} name={name} />;
}

/** The states of an item that should be visible at a glance. */
export function Flags({
  fields: { verdict, active, privateFlag, overdue, escalated, malware, revoked },
}: {
  fields: ItemFields;
}) {
  const flags = {
    Inactive: active === false,
    Revoked: revoked,
    Benign: verdict === "benign",
    Context: verdict === "context",
    Disputed: verdict === "disputed",
    Private: privateFlag,
    Overdue: overdue,
    Escalated: escalated,
    Malware: malware,
  };
  return Object.entries(flags).map(([status, isSet]) => isSet && <StatusBadge key={status} status={status} />);
}

const MOST_MARKS = 2;

/** A row's labels and tags, as many as fit one line. */
export function Marks({ fields: { securityLabel = [], tag = [] } }: { fields: ItemFields }) {
  const marks = [
    ...securityLabel.map((label) => <LabelBadge key={`label ${label.name}`} label={label} short />),
    ...tag.map(({ name }) => <TagBadge key={`tag ${name}`} name={name} short />),
  ];
  return (
    <Group gap={4} wrap="nowrap" w="max-content" fz="xs">
      {marks.slice(0, MOST_MARKS)}
      {marks.length > MOST_MARKS && <Muted>+{marks.length - MOST_MARKS}</Muted>}
    </Group>
  );
}
