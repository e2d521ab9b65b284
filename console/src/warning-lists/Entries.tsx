import { Box, Text } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { WarningList } from "../../../src/client/lists.ts";
import type * as schema from "../../../src/features/warning-lists/schema.ts";
import type { ResultOf } from "../../../src/values/entities.ts";
import { useAction, usePagedList } from "../api/hooks.ts";
import { request } from "../api/http.ts";
import { useOwner } from "../session/owner.tsx";
import { IconButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { warningListPath } from "./dialogs.tsx";

type EntryPage = ResultOf<typeof schema.WarningListEntry.list>;

export function Entries({ of, isEditable }: { of: WarningList; isEditable: boolean }) {
  const { api } = useOwner();
  const path = `${warningListPath(of)}/entries`;
  const { list, paging } = usePagedList<string>(path, {}, 12);
  // The comments stand beside the entries in the answer, where a list does not look for them.
  const url = api.url(path, { resultStart: (paging.page - 1) * paging.size, resultLimit: paging.size });
  const comments = useQuery({ queryKey: ["comments", url], queryFn: () => request<EntryPage>("GET", url) }).data
    ?.comments;
  const remove = useAction((entry: string) => api.delete(path, { entry }));
  const columns: Column<string>[] = [
    {
      title: "Entry",
      fills: true,
      cell: (entry) => (
        <Box>
          <span className="value">{entry}</span>
          <Text size="xs" c="dimmed" className="prose">
            {comments?.find((one) => one.entry === entry)?.comment}
          </Text>
        </Box>
      ),
    },
  ];
  const buttons = actionsColumn((entry: string) => (
    <IconButton label={`Remove ${entry}`} icon={IconTrash} onClick={() => remove.mutate(entry)} />
  ));
  return (
    <ListTable
      label="Entries"
      list={list}
      paging={paging}
      columns={isEditable ? [...columns, buttons] : columns}
      rowKey={(_entry, index) => index}
      empty={<Hint>It is empty.</Hint>}
    />
  );
}
