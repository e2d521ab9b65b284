import { Badge, Group, Stack, Text } from "@mantine/core";
import { IconArrowBackUp, IconGavel } from "@tabler/icons-react";
import type { Source } from "../../../../src/client/intake.ts";
import type { Override } from "../../../../src/features/sources/schema.ts";
import { CLAIM_STATE_WORDS } from "../../../../src/values/verdicts.ts";
import { useList } from "../../api/hooks.ts";
import { capital } from "../../lib/format.ts";
import { IfEditor } from "../../session/owner.tsx";
import { useDecisions } from "../../sources/decisions.ts";
import { SourceName } from "../../sources/SourceName.tsx";
import { Rating, StatusBadge } from "../../ui/badges.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { type Column, ListTable } from "../../ui/DataTable.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Unset } from "../../ui/Facts.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { Time } from "../../ui/Time.tsx";
import type { Item } from "../item.ts";

function Speaker({ source }: { source: Source }) {
  const { kind, state, live, firstSeen, lastSeen, validFrom, expires, description, decides } = source;
  return (
    <Stack gap={2} py={4} style={{ whiteSpace: "normal" }} className="prose">
      <Text fw={500}>
        <SourceName source={source} />
      </Text>
      {description && (
        <Text lineClamp={4} title={description}>
          {description}
        </Text>
      )}
      <Text size="xs" c="dimmed">
        {capital(kind)} · {CLAIM_STATE_WORDS[state]} · first seen <Time at={firstSeen} />
        {lastSeen !== firstSeen && (
          <>
            {" "}
            · last <Time at={lastSeen} />
          </>
        )}
        {state === "notYetValid" && (
          <>
            {" "}
            · begins <Time at={validFrom} />
          </>
        )}
        {live && expires && (
          <>
            {" "}
            · ends <Time at={expires} />
          </>
        )}
      </Text>
      {decides.length > 0 && (
        <Group gap={4} fz="xs">
          Decides:
          {decides.map((field) => (
            <Badge key={field}>{field}</Badge>
          ))}
        </Group>
      )}
    </Stack>
  );
}

const columns: Column<Source>[] = [
  { title: "Source", fills: true, cell: (source) => <Speaker source={source} /> },
  { title: "Reliability", titled: true, cell: ({ reliability }) => reliability },
  { title: "Verdict", cell: ({ verdict }) => <StatusBadge status={capital(verdict)} /> },
  { title: "Rating", cell: ({ rating }) => <Rating value={rating} /> },
  { title: "Confidence", numeric: true, cell: ({ confidence }) => confidence ?? <Unset /> },
];

const Decided = ({ override: { field, value, by = "A person", time } }: { override: Override }) => (
  <Text lineClamp={3} className="prose">
    {by} decided the {field} <Time at={time} />: <b>{value}</b>
  </Text>
);

export function Sources({ item }: { item: Item }) {
  const list = useList<Source>(`${item.path}/sources`);
  const overrides = useList<Override>(`${item.path}/overrides`).data?.rows ?? [];
  const { decide, handBack } = useDecisions();
  const actions = (
    <IfEditor>
      {overrides.length > 0 && (
        <SmallButton icon={IconArrowBackUp} onClick={() => handBack(item)}>
          Let the sources decide
        </SmallButton>
      )}
      <SmallButton icon={IconGavel} onClick={() => decide(item)}>
        Decide
      </SmallButton>
    </IfEditor>
  );
  return (
    <Panel title="Sources" count={list.data?.total} actions={actions}>
      {overrides.length > 0 && (
        <Stack gap={2} px="md" py="sm">
          {overrides.map((override) => (
            <Decided key={override.field} override={override} />
          ))}
        </Stack>
      )}
      <ListTable
        label="What each source says"
        list={list}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<Hint>No user, import or feed claims it now.</Hint>}
      />
    </Panel>
  );
}
