import { Box, Group, SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  name: ReactNode;
  /** By a name that tells them apart. */
  details: Record<string, ReactNode>;
  /** The buttons. */
  children: ReactNode;
}

/** A row whose details stand beside its name where there is room, and below it on a phone. */
export const Row = ({ name, details, children }: Props) => (
  <Group gap="xs" wrap="nowrap" align="start">
    <SimpleGrid flex={1} miw={0} cols={{ base: 1, md: Object.keys(details).length + 1 }} verticalSpacing={2} pt={2}>
      <Box className="prose" fw={500}>
        {name}
      </Box>
      {Object.entries(details).map(([key, detail]) => (
        <div key={key} className="prose">
          {detail}
        </div>
      ))}
    </SimpleGrid>
    <Group gap={4} wrap="nowrap" justify="end" miw={56}>
      {children}
    </Group>
  </Group>
);
