import { ActionIcon, Avatar, Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconKey, IconLogout, IconMoon, IconShieldLock, IconSun, IconUser } from "@tabler/icons-react";
import { Link } from "react-router";
import { useChangePassword } from "../accounts/sign-in/AccountPage.tsx";
import { signOut, useSession } from "../session/session.tsx";
import { notifyFailure } from "../ui/notify.ts";

export function UserMenu() {
  const { user } = useSession();
  const changePassword = useChangePassword();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const SchemeIcon = other === "dark" ? IconMoon : IconSun;
  return (
    <Menu width={230}>
      <Menu.Target>
        <ActionIcon size={36} radius="xl" aria-label={`Account: ${user.userName}`}>
          <Avatar color="indigo" size={34} aria-hidden>
            <IconUser size={18} />
          </Avatar>
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label className="prose">Signed in as {user.userName}</Menu.Label>
        <Menu.Item leftSection={<SchemeIcon size={16} aria-hidden />} onClick={() => setColorScheme(other)}>
          Use the {other} theme
        </Menu.Item>
        <Menu.Item leftSection={<IconShieldLock size={16} aria-hidden />} component={Link} to="/account">
          Sign-in and sessions
        </Menu.Item>
        {!user.usesSingleSignOn && (
          <Menu.Item leftSection={<IconKey size={16} aria-hidden />} onClick={changePassword}>
            Change password
          </Menu.Item>
        )}
        <Menu.Item leftSection={<IconLogout size={16} aria-hidden />} onClick={() => signOut().catch(notifyFailure)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
