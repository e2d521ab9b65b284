// The owner that a page works in, and what the user may do there.
import { createContext, type ReactNode, use, useMemo } from "react";
import { roleCovers } from "../../../src/values/access.ts";
import { Api } from "../api/client.ts";
import type { Session } from "../api/types.ts";

export type Membership = Session["owners"][number];

export interface CurrentOwner extends Membership {
  api: Api;
  canEdit: boolean;
  canAdminister: boolean;
  /** A feed may bring values of any label, so it needs an admin with full clearance. */
  managesFeeds: boolean;
}

const OwnerContext = createContext<CurrentOwner | undefined>(undefined);

export function useOwner(): CurrentOwner {
  const owner = use(OwnerContext);
  if (!owner) throw new Error("This page needs an owner.");
  return owner;
}

export function InOwner({ owner, children }: { owner: Membership; children: ReactNode }) {
  const current = useMemo(
    () => ({
      ...owner,
      api: new Api(owner.name),
      canEdit: roleCovers(owner.role, "editor"),
      canAdminister: roleCovers(owner.role, "admin"),
      managesFeeds: owner.role === "admin" && owner.clearance === "red",
    }),
    [owner],
  );
  return <OwnerContext value={current}>{children}</OwnerContext>;
}

/** Its content is there only for those who may change the owner's data. */
export const IfEditor = ({ children }: { children: ReactNode }) => (useOwner().canEdit ? children : null);

export const IfOwnerAdmin = ({ children }: { children: ReactNode }) => (useOwner().canAdminister ? children : null);

export const IfFeedManager = ({ children }: { children: ReactNode }) => (useOwner().managesFeeds ? children : null);
