import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useList } from "../../api/hooks.ts";
import { withQuery } from "../../api/http.ts";
import type { Owner } from "../../api/types.ts";
import { useOwner } from "../../session/owner.tsx";
import type { Item } from "../item.ts";

export function OtherOwners({ item }: { item: Item }) {
  const { id } = useOwner();
  const others = useList<Owner>(`${item.path}/owners`).data?.rows.filter((owner) => owner.id !== id) ?? [];
  if (others.length === 0) return null;
  return (
    <Anchor component={Link} to={withQuery("/search", { q: item.name })} ml="xs" underline="always">
      also in {others.map(({ name }) => name).join(", ")}
    </Anchor>
  );
}
