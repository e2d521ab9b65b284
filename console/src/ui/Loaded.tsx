import { Alert, Box, Button, Skeleton, Stack } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Listed } from "../api/client.ts";
import { isPassing, messageOf } from "../api/http.ts";

export function Failure({ error, title, retry }: { error: unknown; title?: string; retry?(): void }) {
  return (
    <Alert color="red" title={title} icon={<IconAlertTriangle size={18} aria-hidden />} p="sm">
      <div className="prose">{messageOf(error)}</div>
      {retry && (
        <Button size="xs" variant="default" mt="xs" onClick={() => retry()}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

export const Loading = () => (
  <Stack p="md" gap="sm" role="status" aria-label="Loading" aria-busy>
    <Skeleton h={12} w="60%" />
    <Skeleton h={12} w="85%" />
    <Skeleton h={12} w="40%" />
  </Stack>
);

/** What has been loaded stays through an outage, and with it whatever the user is typing there. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }) {
  if (query.isRefetchError && isPassing(query.error)) return children(query.data);
  if (query.isError) {
    return (
      <Box p="sm">
        <Failure error={query.error} retry={query.refetch} />
      </Box>
    );
  }
  return query.isPending ? <Loading /> : children(query.data);
}

interface RowsProps<T> {
  list: UseQueryResult<Listed<T>>;
  empty: ReactNode;
  order?(one: T, other: T): number;
  /** One row, with its key. */
  children(row: T): ReactNode;
}

export const Rows = <T,>({ list, empty, order = () => 0, children }: RowsProps<T>) => (
  <Loaded query={list}>
    {({ rows }) => (rows.length > 0 ? <div className="rows">{rows.toSorted(order).map(children)}</div> : empty)}
  </Loaded>
);
