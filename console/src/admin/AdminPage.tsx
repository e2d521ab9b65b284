import { Group, NavLink } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { Outlet, NavLink as RouterLink } from "react-router";
import { useSession } from "../session/session.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const SECTIONS = {
  users: "Users and keys",
  owners: "Owners",
  settings: "Settings",
  exclusions: "Exclusions",
  types: "Types",
  audit: "Sign-ins and changes",
};

export function AdminPage() {
  const { instanceAdmin } = useSession().user;
  return (
    <Page title="Administration" lead="What is set here holds for the whole installation.">
      {instanceAdmin ? (
        <>
          <Group component="nav" aria-label="Administration" gap={4}>
            {Object.entries(SECTIONS).map(([to, label]) => (
              <NavLink key={to} component={RouterLink} to={to} label={label} w="auto" py={6} bdrs="md" fw={500} />
            ))}
          </Group>
          <Outlet />
        </>
      ) : (
        <Panel>
          <Empty icon={IconLock} title="This is for instance administrators">
            Ask one of them for the change that you need.
          </Empty>
        </Panel>
      )}
    </Page>
  );
}
