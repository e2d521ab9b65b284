import { Group, Progress, Text } from "@mantine/core";
import { IconPlayerStop } from "@tabler/icons-react";
import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { BulkAction } from "../../../../src/client/bulk-actions.ts";
import { BULK_ACTIONS } from "../../../../src/values/terms/bulk-actions.ts";
import { useAction, useList, useOne } from "../../api/hooks.ts";
import { queryClient, refreshAll } from "../../api/query-client.ts";
import { counted, number } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { announce, isUnderWay, startedKey } from "./bulk-action.tsx";

const announced = new Set<number>();

function Running({ id }: { id: number }) {
  const { api } = useOwner();
  const job = useOne<BulkAction>(`/bulkActions/${id}`, {}, { pollWhile: isUnderWay }).data;
  const stop = useAction(() => api.post(`/bulkActions/${id}/cancel`));
  useEffect(() => {
    if (!job || isUnderWay(job) || announced.has(job.id)) return;
    announced.add(job.id);
    announce(job);
    void refreshAll();
  }, [job]);
  if (!job || !isUnderWay(job)) return null;
  const { action, kind, done, total, status } = job;
  return (
    <Panel padded>
      <Group justify="space-between" mb="xs">
        <Text role="status">
          {status === "queued"
            ? `Waiting for its turn to ${action} ${counted(total, kind)}…`
            : `${BULK_ACTIONS[action].done} ${number(done)} of ${counted(total, kind)}…`}{" "}
          It goes on if you leave this page.
        </Text>
        <SmallButton icon={IconPlayerStop} loading={stop.isPending} onClick={() => stop.mutate()}>
          Stop
        </SmallButton>
      </Group>
      <Progress aria-label="Progress" value={(100 * done) / total} />
    </Panel>
  );
}

/** The progress of the user's actions on selections, those from an earlier visit included. */
export function RunningActions() {
  const { api } = useOwner();
  const recent = useList<BulkAction>("/bulkActions", { resultLimit: 10 }).data?.rows ?? [];
  const started = useQuery<number>({ queryKey: startedKey(api), queryFn: skipToken }, queryClient).data;
  const [watched, setWatched] = useState<number[]>([]);
  const wanted = [...recent.filter(isUnderWay).map(({ id }) => id), ...(started ? [started] : [])];
  if (wanted.some((id) => !watched.includes(id))) setWatched([...new Set([...watched, ...wanted])]);
  return watched.map((id) => <Running key={id} id={id} />);
}
