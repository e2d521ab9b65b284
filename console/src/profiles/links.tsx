import { Anchor, Text } from "@mantine/core";
import { isThreatType } from "../../../src/values/types/group-roles.ts";
import { groupTypes } from "../../../src/values/types/group-types.ts";
import { hrefOf } from "../items/item.ts";
import { OwnerLink } from "../ui/OwnerLink.tsx";

export interface Named {
  id: number;
  type: string;
  name: string;
  through?: string;
}

/** Any group has a profile, but that of a report or a rule would only repeat its own page. */
export const hasProfile = (type: string) =>
  isThreatType(type) || groupTypes.some(({ name, joinsByName }) => name === type && joinsByName);

export const profileHref = (id: number) => `${hrefOf("group", id)}/profile`;

/** Leads to the group's profile if it has one, and otherwise to its own page. */
export const GroupLink = ({ group: { id, type, name } }: { group: Named }) => (
  <Anchor component={OwnerLink} to={hasProfile(type) ? profileHref(id) : hrefOf("group", id)} inherit fw={500}>
    <bdi>{name}</bdi>
  </Anchor>
);

/** Links in a row, with commas between them. */
export const GroupLinks = ({ groups }: { groups: readonly Named[] }) =>
  groups.map((group, index) => (
    <span key={group.id} title={group.through ? `${group.type}, through ${group.through}` : group.type}>
      {index > 0 && ", "}
      <GroupLink group={group} />
    </span>
  ));

/** A group in a narrow panel: its name, and below that what it is. */
export const GroupRow = ({ group, date }: { group: Named; date?: string }) => (
  <div className="prose">
    <GroupLink group={group} />
    <Text size="xs" c="dimmed">
      {[date?.slice(0, 10), group.type, group.through && `through ${group.through}`].filter(Boolean).join(" · ")}
    </Text>
  </div>
);
