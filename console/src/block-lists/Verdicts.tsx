import { Anchor, Group, Stack, Text } from "@mantine/core";
import type { Explanation } from "../../../src/client/lists.ts";
import { useList } from "../api/hooks.ts";
import type { Item } from "../items/item.ts";
import { StatusBadge } from "../ui/badges.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";

export const Verdict = ({ title, explanation: { listed, reasons } }: { title: string; explanation: Explanation }) => (
  <Stack gap={2}>
    <Group justify="space-between" gap="xs" wrap="nowrap">
      <Text fw={500} truncate>
        {title}
      </Text>
      <StatusBadge status={listed ? "Listed" : "Not listed"} />
    </Group>
    {reasons.map(({ code, text }) => (
      <Text key={code + text} size="xs" c="dimmed" className="prose">
        {text}
      </Text>
    ))}
  </Stack>
);

/** Which of the owner's block lists hold an indicator, and why. */
export function BlockListVerdicts({ item }: { item: Item }) {
  const list = useList<Explanation>(`${item.path}/lists`);
  const empty = (
    <Hint>
      This owner has no{" "}
      <Anchor component={OwnerLink} to="/block-lists" underline="always">
        block list
      </Anchor>{" "}
      yet.
    </Hint>
  );
  return (
    <Panel title="Block lists">
      <Rows list={list} empty={empty} order={(one, other) => Number(other.listed) - Number(one.listed)}>
        {(explanation) => <Verdict key={explanation.list} title={explanation.list} explanation={explanation} />}
      </Rows>
    </Panel>
  );
}
