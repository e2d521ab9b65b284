import { Badge, NavLink, Text } from "@mantine/core";
import {
  IconAlertTriangle,
  IconApi,
  IconBan,
  IconBell,
  IconBooks,
  IconChecklist,
  IconFileImport,
  IconFolders,
  IconGavel,
  IconHistory,
  IconHome,
  IconHourglass,
  IconLock,
  IconNetwork,
  IconRadar2,
  IconRss,
  IconScale,
  IconSettings,
  IconTags,
  IconUserShield,
  IconZoomScan,
  type TablerIcon,
} from "@tabler/icons-react";
import { NavLink as RouterLink } from "react-router";
import { useCount } from "../api/hooks.ts";
import { number } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { DISPUTED } from "../sources/DisputedPage.tsx";
import { useNetwork } from "../traffic/access.ts";
import { useHrefInOwner } from "../ui/OwnerLink.tsx";

type MenuLink = [label: string, to: string, icon: TablerIcon, isShown?: boolean];

export function Navigation({ onFollow }: { onFollow(): void }) {
  const { canEdit, canAdminister } = useOwner();
  const { instanceAdmin } = useSession().user;
  const network = useNetwork();
  const inOwner = useHrefInOwner();
  const disputed = useCount("/indicators", DISPUTED) ?? 0;
  const sections: Record<string, MenuLink[]> = {
    "": [["Home", "/", IconHome]],
    Investigate: [
      ["Indicators", "/indicators", IconRadar2],
      ["Groups", "/groups", IconFolders],
      ["Tasks", "/tasks", IconChecklist],
      ["Victims", "/victims", IconUserShield],
      ["Tags", "/tags", IconTags],
    ],
    "Hunt, and be told": [
      ["Hunt", "/hunt", IconZoomScan],
      ["Traffic", "/traffic", IconNetwork, network !== undefined],
      ["Alerts", "/alerts", IconBell],
    ],
    "Bring data in": [
      ["Imports", "/imports", IconFileImport, canEdit],
      ["Feeds", "/feeds", IconRss],
      ["Catalog", "/catalog", IconBooks],
    ],
    "Weigh the sources": [
      ["Disputed", "/disputed", IconGavel],
      ["Source report", "/source-report", IconScale],
      ["Ageing", "/ageing", IconHourglass],
    ],
    "Block and share": [
      ["Block lists", "/block-lists", IconBan],
      ["Warning lists", "/warning-lists", IconAlertTriangle],
      ["Labels", "/labels", IconLock],
    ],
    Administer: [
      ["Audit trail", "/audit", IconHistory, canAdminister],
      ["Administration", "/admin", IconSettings, instanceAdmin],
      ["API reference", "/reference", IconApi],
    ],
  };
  return Object.entries(sections).map(([heading, entries]) => (
    <div key={heading}>
      {heading && (
        <Text size="xs" c="dimmed" fw={600} px="sm" mt="sm" mb={2}>
          {heading}
        </Text>
      )}
      {entries.map(
        ([label, to, Icon, isShown = true]) =>
          isShown && (
            <NavLink
              key={to}
              component={RouterLink}
              to={inOwner(to)}
              label={label}
              leftSection={<Icon size={18} aria-hidden />}
              rightSection={to === "/disputed" && disputed > 0 && <Badge color="yellow">{number(disputed)}</Badge>}
              onClick={onFollow}
              py={3}
              bdrs="md"
              fw={500}
            />
          ),
      )}
    </div>
  ));
}
