import { IconLock } from "@tabler/icons-react";
import { Outlet } from "react-router";
import { type Role, roleCovers } from "../../../src/values/access.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";

const NotAllowed = ({ needs }: { needs: string }) => (
  <Page title="Not allowed">
    <Panel>
      <Empty icon={IconLock} title={`This page needs ${needs}`}>
        An instance administrator can change what you may do.
      </Empty>
    </Panel>
  </Page>
);

/** This only spares the user a page full of errors. It is the server that enforces the role. */
export function NeedsRole({ needed }: { needed: Role }) {
  const { role, name } = useOwner();
  return roleCovers(role, needed) ? <Outlet /> : <NotAllowed needs={`the role ${needed} in ${name}`} />;
}

export const NeedsInstanceAdmin = () =>
  useSession().user.instanceAdmin ? <Outlet /> : <NotAllowed needs="an instance administrator" />;
