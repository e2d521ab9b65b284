import { Badge, Group } from "@mantine/core";
import { IconKey, IconShieldLock } from "@tabler/icons-react";
import { useList } from "../api/hooks.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { tlpName } from "../lib/format.ts";
import { StatusBadge } from "../ui/badges.tsx";
import { EditAndRemove, IconButton, SmallButton } from "../ui/buttons.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Rows } from "../ui/Loaded.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { Panel } from "../ui/Panel.tsx";
import { type Account, CREDENTIALS } from "./access.ts";
import { Row } from "./Row.tsx";
import { useRemoveUser } from "./remove-user.tsx";
import { UserSignIn } from "./sign-in/UserSignIn.tsx";
import { useUserDialogs } from "./user-dialogs.tsx";

const Name = ({ userName, firstName, lastName, instanceAdmin, disabled }: Account) => (
  <Group gap="0 6px">
    {userName}
    <Muted>
      {firstName} {lastName}
    </Muted>
    {instanceAdmin && <Badge>Instance administrator</Badge>}
    {disabled && <StatusBadge status="Disabled" />}
  </Group>
);

function Memberships({ memberships }: Account) {
  if (memberships.length === 0) return <Muted>No access</Muted>;
  return memberships.map(({ owner, role, clearance }) => (
    <div key={owner}>
      {owner}{" "}
      <Muted>
        {role}, {tlpName(clearance)}
      </Muted>
    </div>
  ));
}

const Credentials = ({ identity, kinds, accessId, hasSecondFactor }: Account) => (
  <>
    {identity && <div>Single sign-on</div>}
    {kinds.map((kind) => (
      <div key={kind}>
        {CREDENTIALS[kind]}
        {kind === "console" && hasSecondFactor && " and code"}{" "}
        {kind === "api" && (
          <Muted>
            <span className="value">{accessId}</span>
          </Muted>
        )}
      </div>
    ))}
  </>
);

export function Users() {
  const [{ add, edit, rotate }, remove, dialogs] = [useUserDialogs(), useRemoveUser(), useDialogs()];
  const list = useList<Account>("/admin/users");
  return (
    <Panel title="Users" count={list.data?.total} actions={<SmallButton onClick={add}>New user</SmallButton>}>
      <Rows list={list} empty={null}>
        {(user) => {
          const signIn = `Sign-in and sessions of ${user.userName}`;
          const details = { memberships: <Memberships {...user} />, credentials: <Credentials {...user} /> };
          return (
            <Row key={user.userName} name={<Name {...user} />} details={details}>
              <IconButton
                label={signIn}
                icon={IconShieldLock}
                onClick={() => dialogs.show(signIn, () => <UserSignIn user={user} />)}
              />
              <IconButton
                label={`New key or password for ${user.userName}`}
                icon={IconKey}
                onClick={() => rotate(user)}
              />
              <EditAndRemove
                name={user.userName}
                edit={() => edit(user)}
                remove={() => remove(user, list.data?.rows ?? []).catch(notifyFailure)}
              />
            </Row>
          );
        }}
      </Rows>
    </Panel>
  );
}
