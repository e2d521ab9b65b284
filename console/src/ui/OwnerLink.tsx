import type { ComponentProps } from "react";
import { Link } from "react-router";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";

/** An item's id tells its owner. */
const ITEM_PAGE = /^\/(indicators|groups|tasks|victims)\/\d+(\/profile)?$/;

/** Names the owner in an address, unless a new tab would open in it anyway. */
export function useHrefInOwner(): (to: string) => string {
  const { name } = useOwner();
  const isDefault = name === useSession().user.organization;
  return (to) =>
    isDefault || ITEM_PAGE.test(to)
      ? to
      : `${to}${to.includes("?") ? "&" : "?"}${new URLSearchParams({ owner: name })}`;
}

export const OwnerLink = ({ to, ...rest }: ComponentProps<typeof Link> & { to: string }) => (
  <Link to={useHrefInOwner()(to)} {...rest} />
);
