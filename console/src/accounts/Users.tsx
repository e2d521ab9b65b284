import { Badge, Button, Group, Stack, Text } from "@mantine/core";
import { IconKey } from "@tabler/icons-react";
import { useList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { StatusBadge } from "../ui/badges.tsx";
import { EditAndRemove, IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Secret } from "../ui/Secret.tsx";
import { type Account, accessFields, CREDENTIALS, optionsOf } from "./access.ts";

const nameFields: Field[] = [
  { name: "firstName", label: "First name", half: true },
  { name: "lastName", label: "Last name", half: true },
];
const adminField: Field = {
  name: "instanceAdmin",
  label: "Instance administrator",
  kind: "switch",
  hint: "Manages users and settings, and sees everything in every owner.",
};
const kindField = (label: string): Field => ({
  name: "kind",
  label,
  kind: "select",
  required: true,
  options: optionsOf(CREDENTIALS),
});

const pathOf = ({ userName }: Account) => path`/admin/users/${userName}`;

const Issued = ({
  user: { userName, accessId = "", secretKey, password = "" },
  close,
}: {
  user: Account;
  close(): void;
}) => (
  <Stack>
    <Text>Copy this now. It is never shown again.</Text>
    {secretKey ? <Secret label="Access ID" text={accessId} /> : <Secret label="User name" text={userName} />}
    <Secret label={secretKey ? "Secret key" : "Password"} text={secretKey ?? password} />
    <Button ml="auto" onClick={close}>
      Done
    </Button>
  </Stack>
);

function useUserDialogs() {
  const { api } = useOwner();
  const { owners, user: self } = useSession();
  const dialogs = useDialogs();
  const showIssued = (user: Account) =>
    dialogs.show(`For ${user.userName}`, (close) => <Issued user={user} close={close} />);
  const organizations = owners.filter(({ type }) => type === "Organization").map(({ name }) => name);
  return {
    add: () =>
      dialogs.form("New user", {
        fields: [
          { name: "userName", label: "User name", required: true, half: true },
          { ...kindField("Signs in with"), half: true },
          ...nameFields,
          { name: "organization", label: "Organization", kind: "select", required: true, options: organizations },
          ...accessFields,
          adminField,
        ],
        initial: { kind: "console", organization: self.organization, role: "editor", clearance: "red" },
        action: "Add the user",
        submit: (values) => api.post<Account>("/admin/users", filled(values)).then(showIssued),
      }),
    edit(user: Account) {
      const { memberships, ...profile } = user;
      const own = memberships.find(({ owner }) => owner === user.organization);
      dialogs.form(`Edit ${user.userName}`, {
        fields: [
          ...nameFields,
          ...accessFields,
          {
            name: "pseudonym",
            label: "Pseudonym",
            required: true,
            hint: "The name to show in owners whose members are anonymous.",
          },
          { name: "countsObservations", label: "Their observations and false positives count", kind: "switch" },
          adminField,
          {
            name: "disabled",
            label: "Disabled",
            kind: "switch",
            hint: "Ends their sessions, and refuses their keys and passwords.",
          },
        ],
        initial: { ...profile, ...own },
        action: "Save",
        async submit({ role, clearance, ...values }) {
          if (role !== own?.role || clearance !== own?.clearance)
            await api.put(path`/admin/owners/${user.organization}/members/${user.userName}`, { role, clearance });
          await api.put(pathOf(user), values);
        },
      });
    },
    rotate: (user: Account) =>
      dialogs.form(`New key or password for ${user.userName}`, {
        lead: "If they already have one of that kind, the old one stops working at once.",
        // A new console password would end this session before it could be read.
        fields: [
          {
            ...kindField("Kind"),
            options: optionsOf(CREDENTIALS).filter(
              ({ value }) => value !== "console" || user.userName !== self.userName,
            ),
          },
        ],
        initial: { kind: user.userName === self.userName ? undefined : user.kinds[0] },
        action: "Make it",
        submit: (values) => api.post<Account>(`${pathOf(user)}/rotate`, values).then(showIssued),
      }),
    remove: (user: Account) =>
      dialogs.confirm(
        `Remove ${user.userName}?`,
        "The data that they wrote is kept. To lock them out for a while, disable them instead.",
        "Remove the user",
        () => api.delete(pathOf(user)),
      ),
  };
}

export function Users() {
  const { add, edit, rotate, remove } = useUserDialogs();
  const list = useList<Account>("/admin/users");
  const columns: Column<Account>[] = [
    {
      title: "User",
      fills: true,
      cell: ({ userName, firstName, lastName, instanceAdmin, disabled }) => (
        <Group gap={6}>
          <Text fw={500}>{userName}</Text>
          <Muted>
            {firstName} {lastName}
          </Muted>
          {instanceAdmin && <Badge>Instance administrator</Badge>}
          {disabled && <StatusBadge status="Disabled" />}
        </Group>
      ),
    },
    {
      title: "Member of",
      cell: ({ memberships }) =>
        memberships.map(({ owner, role, clearance }) => (
          <Text key={owner} maw="22rem" truncate>
            {owner}{" "}
            <Muted>
              {role}, {tlpName(clearance)}
            </Muted>
          </Text>
        )),
    },
    {
      title: "Signs in with",
      optional: true,
      cell: ({ kinds, accessId }) =>
        kinds.map((kind) => (
          <div key={kind}>
            {CREDENTIALS[kind]}{" "}
            {kind === "api" && (
              <Muted>
                <span className="value">{accessId}</span>
              </Muted>
            )}
          </div>
        )),
    },
    actionsColumn((user) => (
      <>
        <IconButton label={`New key or password for ${user.userName}`} icon={IconKey} onClick={() => rotate(user)} />
        <EditAndRemove name={user.userName} edit={() => edit(user)} remove={() => remove(user)} />
      </>
    )),
  ];
  return (
    <Panel title="Users" count={list.data?.total} actions={<SmallButton onClick={add}>New user</SmallButton>}>
      <ListTable label="Users" list={list} columns={columns} rowKey={({ userName }) => userName} empty={null} />
    </Panel>
  );
}
