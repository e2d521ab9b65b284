import { Group, NavLink } from "@mantine/core";
import { Outlet, NavLink as RouterLink } from "react-router";
import { Page } from "../ui/Page.tsx";

const SECTIONS = {
  users: "Users and keys",
  owners: "Owners",
  "sign-in": "Signing in",
  settings: "Settings",
  exclusions: "Exclusions",
  types: "Types",
  audit: "Sign-ins and changes",
};

export const AdminPage = () => (
  <Page title="Administration" lead="Who may do what, and how the installation is set up.">
    <Group component="nav" aria-label="Administration" gap={4}>
      {Object.entries(SECTIONS).map(([to, label]) => (
        <NavLink key={to} component={RouterLink} to={to} label={label} w="auto" py={6} bdrs="md" fw={500} />
      ))}
    </Group>
    <Outlet />
  </Page>
);
