import { Button, SimpleGrid, Stack, Text } from "@mantine/core";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";

export function FirstSteps() {
  const { canEdit, canAdminister, managesFeeds } = useOwner();
  const { instanceAdmin } = useSession().user;
  const steps = [
    {
      isShown: managesFeeds,
      to: "/catalog",
      action: "Start with public feeds",
      text: "The catalog's starter set needs no key, and comes with warning lists that keep it safe.",
    },
    {
      isShown: canEdit,
      to: "/imports/new",
      action: "Import a report",
      text: "Drop a vendor's report or a list. You see what was found before it is stored.",
    },
    {
      isShown: canAdminister,
      to: "/block-lists",
      action: "Make a block list",
      text: "Get an address from which a firewall or DNS server pulls what to block.",
    },
    {
      isShown: instanceAdmin,
      to: "/admin/users",
      action: "Add your team",
      text: "Give colleagues a password, and scripts a key.",
    },
  ].filter(({ isShown }) => isShown);
  if (steps.length === 0) return null;
  return (
    <Panel title="First steps" padded>
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 4 }} spacing="lg" py={4}>
        {steps.map(({ to, action, text }, index) => (
          <Stack key={to} gap="xs" align="start" justify="space-between">
            <Text c="dimmed">{text}</Text>
            <Button component={OwnerLink} to={to} size="xs" variant={index === 0 ? "filled" : "default"}>
              {action}
            </Button>
          </Stack>
        ))}
      </SimpleGrid>
    </Panel>
  );
}
