import { Group } from "@mantine/core";
import { IconTags } from "@tabler/icons-react";
import { useCount, usePagedList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import type { Tag } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { filled, textOf } from "../forms/field.ts";
import { FieldError } from "../forms/problems.ts";
import { descriptionField, nameField } from "../items/fields.ts";
import { useAddress } from "../lib/address.ts";
import { filter, number } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { TagBadge } from "../ui/badges.tsx";
import { MainButton } from "../ui/buttons.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

function Count({ of }: { of: string }) {
  const count = useCount(of);
  return count === undefined ? null : number(count);
}

const columns: Column<Tag>[] = [
  {
    title: "Tag",
    fills: true,
    cell: ({ name, description }) => (
      <Group gap="xs">
        <TagBadge name={name} />
        <Muted>{description}</Muted>
      </Group>
    ),
  },
  { title: "Active indicators", numeric: true, cell: ({ name }) => <Count of={path`/tags/${name}/indicators`} /> },
];

export function TagsPage() {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const [{ q }, change] = useAddress();
  const { list, paging } = usePagedList<Tag>("/tags", { detailed: true, filters: filter("name^", q?.trim()) });
  const add = () =>
    dialogs.form("New tag", {
      fields: [nameField, descriptionField],
      action: "Create the tag",
      // Creating a tag that exists would overwrite its description.
      async review({ name }) {
        const { rows } = await api.list<Tag>("/tags", { filters: filter("name=", textOf(name).trim()) });
        if (rows[0])
          throw new FieldError("name", `The tag “${rows[0].name}” exists already. Open it to change its description.`);
      },
      submit: (values) => api.post("/tags", filled(values)),
    });
  const empty = (
    <Empty icon={IconTags} title={q ? "No tag starts with that" : "No tags yet"}>
      A tag is made when it is first added to an item, on the item's page or in an import.
    </Empty>
  );
  return (
    <Page
      title="Tags"
      lead="Words of your choice, for sorting and finding items of any kind."
      actions={
        <IfEditor>
          <MainButton onClick={add}>New tag</MainButton>
        </IfEditor>
      }
    >
      <Group>
        <TextFilter label="Name starts with" value={q} onChange={(q) => change({ q })} />
      </Group>
      <Panel>
        <ListTable
          label="Tags"
          list={list}
          paging={paging}
          columns={columns}
          rowKey={({ name }) => name}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
