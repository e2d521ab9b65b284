import { ActionIcon, Avatar, Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconKey, IconLogout, IconMoon, IconSun, IconUser } from "@tabler/icons-react";
import { request } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { newPasswordFields, withoutRepeat } from "../session/new-password.ts";
import { signOut, useSession } from "../session/session.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";

export function UserMenu() {
  const { user } = useSession();
  const dialogs = useDialogs();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const SchemeIcon = other === "dark" ? IconMoon : IconSun;
  const changePassword = () =>
    dialogs.form("Change your password", {
      fields: [
        {
          name: "currentPassword",
          label: "Current password",
          kind: "password",
          required: true,
          autoComplete: "current-password",
        },
        ...newPasswordFields,
      ],
      action: "Change the password",
      async submit(values) {
        await request("PUT", "/console/password", withoutRepeat(values));
        notifyDone("Your password is changed, and your other sessions have ended.");
      },
    });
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
        <Menu.Item leftSection={<IconKey size={16} aria-hidden />} onClick={changePassword}>
          Change password
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} aria-hidden />} onClick={() => signOut().catch(notifyFailure)}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
