import { Group, NavLink } from "@mantine/core";
import { Outlet, NavLink as RouterLink } from "react-router";
import { useHrefInOwner } from "../ui/OwnerLink.tsx";
import { Page } from "../ui/Page.tsx";

const SECTIONS = { "/alerts": "Inbox", "/alerts/watches": "Watches", "/alerts/channels": "Channels" };

export function AlertsPage() {
  const inOwner = useHrefInOwner();
  return (
    <Page
      title="Alerts"
      lead="What needs a look: hits in your traffic, matches of watches, failing feeds and due tasks."
    >
      <Group component="nav" aria-label="Alerts" gap={4}>
        {Object.entries(SECTIONS).map(([to, label]) => (
          <NavLink
            key={to}
            component={RouterLink}
            end
            to={inOwner(to)}
            label={label}
            w="auto"
            py={6}
            bdrs="md"
            fw={500}
          />
        ))}
      </Group>
      <Outlet />
    </Page>
  );
}
