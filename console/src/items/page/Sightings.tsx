import { Group, Text } from "@mantine/core";
import { IconEye, IconThumbDown } from "@tabler/icons-react";
import type { Observation } from "../../../../src/api/threatconnect/schema/index.ts";
import { usePagedList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { filled } from "../../forms/field.ts";
import { counted } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Pager } from "../../ui/DataTable.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

export function Sightings({ item }: { item: Item }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const { list, paging } = usePagedList<Observation>(`${item.path}/observations`, {}, 5);
  const { observationCount = 0, falsePositiveCount = 0 } = item.fields;
  const observe = () =>
    dialogs.form("Report an observation", {
      fields: [
        { name: "count", label: "Times seen", kind: "number", min: 1, required: true, half: true },
        { name: "dateObserved", label: "When, if not now", kind: "time", half: true },
      ],
      initial: { count: 1 },
      action: "Report",
      submit: (values) => api.post(`${item.path}/observations`, filled(values)),
    });
  const dispute = () =>
    dialogs.form("Report a false positive", {
      lead: "Each user has one vote a day. Votes lower the threat score. To stop blocking the value, switch off Active.",
      action: "Report",
      submit: () => api.post(`${item.path}/falsePositive`),
    });
  return (
    <Panel title="Observations">
      <div className="rows">
        <div>
          <Text>
            {observationCount > 0 ? `Seen ${counted(observationCount, "time")}` : "Never observed"}
            <Muted> · {counted(falsePositiveCount, "false-positive vote")}</Muted>
          </Text>
          <IfEditor>
            <Group gap="xs" mt="xs">
              <SmallButton icon={IconEye} onClick={observe}>
                We saw it
              </SmallButton>
              <SmallButton icon={IconThumbDown} onClick={dispute}>
                False positive
              </SmallButton>
            </Group>
          </IfEditor>
        </div>
        {list.data?.rows.map(({ count, dateObserved }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: observations have no id, and two may be alike.
          <Group key={index} justify="space-between">
            <Time at={dateObserved} exact />
            <Muted>{counted(count, "time")}</Muted>
          </Group>
        ))}
      </div>
      <Pager {...paging} brief />
    </Panel>
  );
}
