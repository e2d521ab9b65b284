import { Group, Stack, Text, ThemeIcon } from "@mantine/core";
import type { TablerIcon } from "@tabler/icons-react";
import type { ReactNode } from "react";

interface Props {
  icon: TablerIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: Props) {
  return (
    <Stack align="center" gap={6} px="md" py={48} ta="center">
      <ThemeIcon variant="light" size={44} radius="xl" mb={6}>
        <Icon size={22} aria-hidden />
      </ThemeIcon>
      <Text fw={600} size="md">
        {title}
      </Text>
      <Text c="dimmed" maw={460}>
        {children}
      </Text>
      {action && (
        <Group mt="xs" gap="xs">
          {action}
        </Group>
      )}
    </Stack>
  );
}

/** The empty state of a small panel. */
export const Hint = ({ children }: { children: ReactNode }) => (
  <Text c="dimmed" px="md" py="sm">
    {children}
  </Text>
);
