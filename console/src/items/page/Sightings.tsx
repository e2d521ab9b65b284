import { Group, Text } from "@mantine/core";
import { IconArrowBackUp, IconEye, IconThumbDown } from "@tabler/icons-react";
import type { FalsePositive, Observation } from "../../../../src/api/threatconnect/schema/index.ts";
import { useOne, usePagedList } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { filled } from "../../forms/field.ts";
import { counted, utc } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { IconButton, SmallButton } from "../../ui/buttons.tsx";
import { Pager } from "../../ui/DataTable.tsx";
import { Muted } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

export function Sightings({ item }: { item: Item }) {
  const { api, canEdit, canAdminister } = useOwner();
  const dialogs = useDialogs();
  const { list, paging } = usePagedList<Observation>(`${item.path}/observations`, { includeAdditional: true }, 5);
  const { observationCount = 0, falsePositiveCount = 0 } = item.fields;
  const votes = useOne<FalsePositive>(
    `${item.path}/falsePositive`,
    { includeAdditional: true },
    { enabled: canEdit && falsePositiveCount > 0 },
  );
  const ownVotes = (falsePositiveCount > 0 && votes.data?.yourCount) || 0;
  const takeBack = (title: string, lead: string, path: string) =>
    dialogs.confirm(title, lead, "Take it back", () => api.delete(item.path + path));
  const unobserve = ({ id, count, dateObserved, isYours }: Observation) =>
    takeBack(
      "Take back this observation?",
      `${isYours ? "You" : "Another member"} reported it as seen ${counted(count, "time")} at ${utc(dateObserved)}.`,
      `/observations/${id}`,
    );
  const unvote = () =>
    takeBack(
      "Take back your vote?",
      `This removes the ${counted(ownVotes, "false-positive vote")} that you gave. Those of others stay.`,
      "/falsePositive",
    );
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
              {ownVotes > 0 && (
                <SmallButton icon={IconArrowBackUp} onClick={unvote}>
                  Take back my vote
                </SmallButton>
              )}
            </Group>
          </IfEditor>
        </div>
        {list.data?.rows.map((one) => (
          <Group key={one.id} gap="xs">
            <Text mr="auto">
              <Time at={one.dateObserved} exact />
            </Text>
            <Muted>{counted(one.count, "time")}</Muted>
            {(canAdminister || (canEdit && one.isYours)) && (
              <IconButton label="Take back this observation" icon={IconArrowBackUp} onClick={() => unobserve(one)} />
            )}
          </Group>
        ))}
      </div>
      <Pager {...paging} brief />
    </Panel>
  );
}
