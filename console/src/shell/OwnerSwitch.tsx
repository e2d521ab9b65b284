import { Button, Menu, Text } from "@mantine/core";
import { IconBuilding, IconCheck, IconSelector, IconUsersGroup } from "@tabler/icons-react";
import { useLocation, useNavigate } from "react-router";
import { withQuery } from "../api/http.ts";
import type { Owner } from "../api/types.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";

const iconOf = ({ type }: Owner) =>
  type === "Community" ? <IconUsersGroup size={16} aria-hidden /> : <IconBuilding size={16} aria-hidden />;

export function OwnerSwitch() {
  const { owners } = useSession();
  const current = useOwner();
  const navigate = useNavigate();
  const { pathname } = useLocation();
  // One item or import belongs to one owner, so a switch leads back to their list.
  const section = pathname.startsWith("/admin") ? pathname : `/${pathname.split("/")[1]}`;
  return (
    <Menu width={300}>
      <Menu.Target>
        <Button
          variant="default"
          fw={500}
          maw={{ xs: "min(16rem, 32vw)" }}
          aria-label={`Owner: ${current.name}`}
          leftSection={iconOf(current)}
          rightSection={<IconSelector size={14} aria-hidden />}
        >
          <Text span inherit truncate lh="sm">
            {current.name}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflowY: "auto" }}>
        {owners.map((owner) => (
          <Menu.Item
            key={owner.id}
            leftSection={iconOf(owner)}
            rightSection={owner.id === current.id && <IconCheck size={16} aria-label="Current" />}
            onClick={() => navigate(withQuery(section, { owner: owner.name }))}
          >
            <div className="prose">{owner.name}</div>
            <Text size="xs" c="dimmed">
              {owner.role}, up to {tlpName(owner.clearance)}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
