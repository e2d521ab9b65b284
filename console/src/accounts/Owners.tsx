import { Group, Text } from "@mantine/core";
import { useList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import type { Owner } from "../api/types.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { textOf, type Values } from "../forms/field.ts";
import { nameField } from "../items/fields.ts";
import { tlpName } from "../lib/format.ts";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { EditAndRemove, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, DataTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { type Account, accessFields, type Member } from "./access.ts";

function OwnerPanel({ owner: { name, type }, users }: { owner: Owner; users: Account[] }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const at = path`/admin/owners/${name}`;
  const members = users.flatMap(({ memberships }) => memberships.filter(({ owner }) => owner === name));
  const outsiders = users
    .map(({ userName }) => userName)
    .filter((userName) => !members.some((member) => member.userName === userName));
  const memberAt = (userName: string) => at + path`/members/${userName}`;
  const save = (userName: string, values: Values) => api.put(memberAt(userName), values);

  const rename = () =>
    dialogs.form("Rename the owner", {
      lead: "Scripts that name this owner will need the new name.",
      fields: [nameField],
      initial: { name },
      action: "Rename",
      submit: (values) => api.put(at, values),
    });
  const remove = () =>
    dialogs.confirm(`Remove ${name}?`, "Only an empty owner can be removed.", "Remove the owner", () => api.delete(at));
  const addMember = () =>
    dialogs.form(`Add a member to ${name}`, {
      fields: [
        { name: "userName", label: "User", kind: "select", required: true, options: outsiders },
        ...accessFields,
      ],
      initial: { role: "reader", clearance: "amber" },
      action: "Add the member",
      submit: (values) => save(textOf(values.userName), values),
    });
  const editMember = (member: Member) =>
    dialogs.form(`${member.userName} in ${name}`, {
      fields: accessFields,
      initial: member,
      action: "Save",
      submit: (values) => save(member.userName, values),
    });
  const removeMember = ({ userName }: Member) =>
    dialogs.confirm(
      `Remove ${userName} from ${name}?`,
      "They lose access to its data at once.",
      "Remove the member",
      () => api.delete(memberAt(userName)),
    );

  const columns: Column<Member>[] = [
    { title: "Member", fills: true, cell: ({ userName }) => userName },
    { title: "Role", cell: ({ role }) => role },
    { title: "Sees up to", cell: ({ clearance }) => <Text w="9.5rem">{tlpName(clearance)}</Text> },
    actionsColumn((member) => (
      <EditAndRemove
        name={`the member ${member.userName}`}
        edit={() => editMember(member)}
        remove={() => removeMember(member)}
      />
    )),
  ];
  const actions = (
    <>
      <Muted>{type}</Muted>
      {outsiders.length > 0 && <SmallButton onClick={addMember}>Add a member</SmallButton>}
      <EditAndRemove name={name} edit={rename} remove={remove} />
    </>
  );
  return (
    <Panel title={name} actions={actions}>
      {members.length > 0 ? (
        <DataTable label={`Members of ${name}`} rows={members} columns={columns} rowKey={({ userName }) => userName} />
      ) : (
        <Hint>It has no members yet.</Hint>
      )}
    </Panel>
  );
}

export function Owners() {
  const { owners } = useSession();
  const { api } = useOwner();
  const dialogs = useDialogs();
  const add = () =>
    dialogs.form("New owner", {
      fields: [
        nameField,
        { name: "type", label: "Type", kind: "select", required: true, options: ["Organization", "Community"] },
      ],
      initial: { type: "Community" },
      action: "Add the owner",
      submit: (values) => api.post("/admin/owners", values),
    });
  return (
    <>
      <Group justify="space-between">
        <Muted>
          All data lives in an owner. Each user belongs to one organization, and organizations share data in
          communities.
        </Muted>
        <SmallButton onClick={add}>New owner</SmallButton>
      </Group>
      <Loaded query={useList<Account>("/admin/users", { owner: undefined })}>
        {({ rows }) => owners.map((owner) => <OwnerPanel key={owner.id} owner={owner} users={rows} />)}
      </Loaded>
    </>
  );
}
