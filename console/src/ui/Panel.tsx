import { Badge, Box, Group, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { number } from "../lib/format.ts";

interface Props {
  title?: string;
  count?: number;
  actions?: ReactNode;
  /** For content that has no margins of its own, as a table or rows have. */
  padded?: boolean;
  children: ReactNode;
}

export function Panel({ title, count, actions, padded, children }: Props) {
  return (
    <section className="panel" aria-label={title}>
      {title && (
        <Group className="panel-head" justify="space-between" gap="xs">
          <Group gap="xs" miw={0}>
            <Title order={2} style={{ overflowWrap: "anywhere" }}>
              {title}
            </Title>
            {count ? <Badge color="gray">{number(count)}</Badge> : null}
          </Group>
          <Group gap="xs">{actions}</Group>
        </Group>
      )}
      <Box px={padded ? "md" : 0} py={padded ? "sm" : 0}>
        {children}
      </Box>
    </section>
  );
}

/** The first line of a row in a panel, with its buttons at the end. */
export const RowHead = ({ title, note, children }: { title: ReactNode; note?: ReactNode; children?: ReactNode }) => (
  <Group gap={6} mih={26}>
    <Group gap={6} fw={600} className="prose">
      {title}
    </Group>
    <Text size="xs" c="dimmed" mr="auto" className="prose">
      {note}
    </Text>
    {children}
  </Group>
);
