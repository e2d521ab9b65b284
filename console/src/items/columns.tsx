import { Group, Text } from "@mantine/core";
import { fullName } from "../lib/format.ts";
import { Rating, StatusBadge } from "../ui/badges.tsx";
import type { Column } from "../ui/DataTable.tsx";
import { Muted, Unset } from "../ui/Facts.tsx";
import { Time } from "../ui/Time.tsx";
import { Flags, ItemLink, Marks } from "./ItemLink.tsx";
import type { Item, Kind } from "./item.ts";

const name = (title: string): Column<Item> => ({
  title,
  fills: true,
  cell: (item) => (
    <Group gap={6} wrap="nowrap">
      <ItemLink item={item} />
      <Flags fields={item.fields} />
    </Group>
  ),
});
const type: Column<Item> = { title: "Type", cell: (item) => <Muted>{item.type}</Muted> };
const marks: Column<Item> = {
  title: "Labels and tags",
  cell: ({ fields }) => <Marks fields={fields} />,
};
const added: Column<Item> = {
  title: "Added",
  optional: true,
  cell: ({ fields }) => (
    <Muted>
      <Time at={fields.dateAdded} />
    </Muted>
  ),
};

const cut = (text?: string) =>
  text ? (
    <Text maw="14rem" truncate title={text}>
      {text}
    </Text>
  ) : (
    <Unset />
  );

export const itemColumns: Record<Kind, Column<Item>[]> = {
  indicator: [
    name("Value"),
    type,
    marks,
    { title: "Rating", cell: ({ fields }) => <Rating value={fields.rating} /> },
    { title: "Confidence", optional: true, numeric: true, cell: ({ fields }) => fields.confidence ?? <Unset /> },
    added,
  ],
  group: [name("Name"), type, marks, added],
  task: [
    name("Name"),
    { title: "Status", cell: ({ fields }) => <StatusBadge status={fields.status} /> },
    { title: "Assigned to", optional: true, cell: ({ fields }) => cut(fields.assignee?.map(fullName).join(", ")) },
    marks,
    { title: "Due", titled: true, cell: ({ fields }) => <Time at={fields.dueDate} /> },
  ],
  victim: [name("Name"), { title: "Organization", cell: ({ fields }) => cut(fields.org) }, marks],
};
