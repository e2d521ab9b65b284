import { Group } from "@mantine/core";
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
import { Hint } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { notifyFailure } from "../ui/notify.ts";
import { Panel } from "../ui/Panel.tsx";
import { type Account, accessFields, type Member } from "./access.ts";
import { Row } from "./Row.tsx";
import { useRemoveOwner } from "./remove-owner.tsx";

function OwnerPanel({ owner: { name, type }, users }: { owner: Owner; users: Account[] }) {
  const { api } = useOwner();
  const dialogs = useDialogs();
  const at = path`/admin/owners/${name}`;
  const members = users.flatMap(({ memberships }) => memberships.filter(({ owner }) => owner === name));
  // The groups of a user of single sign-on decide where they are a member.
  const localUsers = users.filter(({ identity }) => !identity);
  const outsiders = localUsers
    .map(({ userName }) => userName)
    .filter((userName) => !members.some((member) => member.userName === userName));
  const memberAt = (userName: string) => at + path`/members/${userName}`;
  const save = (userName: string, values: Values) => api.put(memberAt(userName), values);

  const rename = () =>
    dialogs.form("Rename the owner", {
      lead: "Scripts that name this owner will need the new name.",
      fields: [nameField],
      stored: { name },
      action: "Rename",
      submit: (values) => api.put(at, values),
    });
  const removeOwner = useRemoveOwner();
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
      stored: member,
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

  const memberRow = (member: Member) => {
    const { userName, role, clearance } = member;
    const isLocal = localUsers.some((user) => user.userName === userName);
    const access = (
      <Muted>
        {role}, up to {tlpName(clearance)}
        {!isLocal && ", from their groups"}
      </Muted>
    );
    return (
      <Row key={userName} name={userName} details={{ access }}>
        {isLocal && (
          <EditAndRemove
            name={`the member ${userName}`}
            edit={() => editMember(member)}
            remove={() => removeMember(member)}
          />
        )}
      </Row>
    );
  };
  const actions = (
    <>
      <Muted>{type}</Muted>
      {outsiders.length > 0 && <SmallButton onClick={addMember}>Add a member</SmallButton>}
      <EditAndRemove name={name} edit={rename} remove={() => removeOwner(name).catch(notifyFailure)} />
    </>
  );
  return (
    <Panel title={name} actions={actions}>
      {members.length > 0 ? <div className="rows">{members.map(memberRow)}</div> : <Hint>It has no members yet.</Hint>}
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
