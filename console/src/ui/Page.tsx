import { Anchor, Box, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { OwnerLink } from "./OwnerLink.tsx";

interface Props {
  title: string;
  /** Stands in for the title on the page. */
  heading?: ReactNode;
  /** A line above the heading. */
  above?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, heading, above, lead, actions, children }: Props) {
  return (
    <Stack maw={1440} mx="auto">
      <title>{`${title.slice(0, 80)} · threatkeep`}</title>
      <Group justify="space-between" align="end" gap="sm">
        <Box miw={0} flex={lead ? "1 1 20rem" : "1 1 auto"}>
          {above}
          <Title style={{ overflowWrap: "anywhere" }}>{heading ?? title}</Title>
          {lead && (
            <Text component="div" c="dimmed" mt={2} className="prose">
              {lead}
            </Text>
          )}
        </Box>
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
    </Stack>
  );
}

/** The line above a heading that leads back to its list. */
export const Crumbs = ({ label, to, children }: { label: string; to: string; children?: ReactNode }) => (
  <Group gap={6} mb={4}>
    <Anchor component={OwnerLink} to={to}>
      {label}
    </Anchor>
    {children}
  </Group>
);
