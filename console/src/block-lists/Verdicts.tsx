import { Anchor, Group, Stack, Text } from "@mantine/core";
import type { Explanation } from "../../../src/client/lists.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { useList } from "../api/hooks.ts";
import type { Item } from "../items/item.ts";
import { StatusBadge } from "../ui/badges.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";

const COVERS: Record<string, string> = { cidr: "block", parentDomain: "parent domain", host: "host", url: "URL" };

const isBlocked = ({ listed, coveredBy = [] }: Explanation) => listed || coveredBy.length > 0;

function statusOf(explanation: Explanation): string {
  if (explanation.listed) return explanation.pieces ? "Listed in part" : "Listed";
  if (isBlocked(explanation)) return "Blocked";
  return explanation.reasons.some(({ code }) => code === "held") ? "Held" : "Not listed";
}

export function Verdict({ title, explanation }: { title: string; explanation: Explanation }) {
  const { listed, reasons, pieces, coveredBy = [] } = explanation;
  return (
    <Stack gap={2}>
      <Group justify="space-between" gap="xs" wrap="nowrap">
        <Text fw={500} truncate>
          {title}
        </Text>
        <StatusBadge status={statusOf(explanation)} />
      </Group>
      {coveredBy.map(({ id, type, value, via }) => (
        <Text key={id} size="xs" className="prose">
          It is {listed ? "also blocked" : "blocked all the same"} by the listed {COVERS[via]}{" "}
          <bdi className="value">{defang(type, value)}</bdi>.
        </Text>
      ))}
      {reasons.map(({ code, text }) => (
        <Text key={code + text} size="xs" c="dimmed" className="prose">
          {text}
        </Text>
      ))}
      {pieces && (
        <Text size="xs" c="dimmed" className="prose" lineClamp={4}>
          What remains: {pieces.map((piece) => defang("CIDR", piece)).join(", ")}
        </Text>
      )}
    </Stack>
  );
}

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
      <Rows list={list} empty={empty} order={(one, other) => Number(isBlocked(other)) - Number(isBlocked(one))}>
        {(explanation) => <Verdict key={explanation.list} title={explanation.list} explanation={explanation} />}
      </Rows>
    </Panel>
  );
}
