import { Group, Text } from "@mantine/core";
import { IconArrowBackUp, IconRefresh } from "@tabler/icons-react";
import type { Publication, WithdrawnCopy } from "../../../src/client/publications.ts";
import { LONGEST_PAGE } from "../api/client.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import type { Item } from "../items/item.ts";
import { capital, number } from "../lib/format.ts";
import { IfEditor, useOwner } from "../session/owner.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { SmallButton } from "../ui/buttons.tsx";
import { notifyDone } from "../ui/notify.ts";
import { Panel, RowHead } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { Withdrawn } from "./Outcomes.tsx";
import { contentsOf, isInForce, usePublications, usePublish } from "./Publish.tsx";

/** The latest publication of the group to each community, and as a file. */
export function Publications({ group }: { group: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const publish = usePublish(group);
  const all = usePublications(group).data?.rows ?? [];
  const latest = [...new Map(all.map((one) => [one.targetOwner, one])).values()];
  function withdraw({ id, targetOwner }: Publication) {
    const path = `${group.path}/publish/${id}`;
    dialogs.confirm(
      `Withdraw it from ${targetOwner}?`,
      "Your copies there are taken back, with their tags, attributes, links and files. What members have pulled or downloaded stays with them.",
      "Withdraw",
      () => api.delete(path).then(() => notifyDone("The publication is withdrawn.")),
      async () => {
        const { rows, total = 0 } = await api.list<WithdrawnCopy>(`${path}/removalForecast`, {
          resultLimit: LONGEST_PAGE,
        });
        const title = total > rows.length ? `The first of ${number(total)} copies` : "Its copies";
        return rows.length > 0 ? <Withdrawn title={title} copies={rows} /> : undefined;
      },
    );
  }
  if (latest.length === 0) return null;
  return (
    <Panel title="Publications">
      <div className="rows">
        {latest.map((one) => (
          <div key={one.id}>
            <RowHead title={one.targetOwner ?? "As a file"} note={<Time at={one.dateAdded} />}>
              {one.targetOwner && <StatusBadge status={capital(one.status)} />}
            </RowHead>
            <Text c="dimmed">{contentsOf(one)}</Text>
            {isInForce(one) && (
              <IfEditor>
                <Group gap="xs" mt="xs">
                  <SmallButton icon={IconRefresh} onClick={() => publish(one.targetOwner)}>
                    Update
                  </SmallButton>
                  <SmallButton icon={IconArrowBackUp} onClick={() => withdraw(one)}>
                    Withdraw
                  </SmallButton>
                </Group>
              </IfEditor>
            )}
          </div>
        ))}
      </div>
    </Panel>
  );
}
