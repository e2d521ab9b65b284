import { useDialogs } from "../forms/dialogs.tsx";
import { type Field, filled } from "../forms/field.ts";
import { warningOf } from "../items/access-warnings.tsx";
import { useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { type Account, accessFields, adminField, CREDENTIALS, optionsOf, pathOf } from "./access.ts";
import { Issued } from "./Issued.tsx";
import { adminFileWarnings, lockOutWarnings } from "./lock-out.ts";

const nameFields: Field[] = [
  { name: "firstName", label: "First name", half: true },
  { name: "lastName", label: "Last name", half: true },
];

const kindField = (label: string, options = optionsOf(CREDENTIALS)): Field => ({
  name: "kind",
  label,
  kind: "select",
  required: true,
  options,
});

/** What stays with the administrator when an identity provider decides the rest. */
const localFields: Field[] = [
  {
    name: "pseudonym",
    label: "Pseudonym",
    required: true,
    hint: "The name to show in owners whose members are anonymous.",
  },
  { name: "countsObservations", label: "Their observations and false positives count", kind: "switch" },
  {
    name: "disabled",
    label: "Disabled",
    kind: "switch",
    hint: "Ends their sessions, and refuses their keys and passwords.",
  },
];

export function useUserDialogs() {
  const [{ api }, { owners, user: self }, dialogs] = [useOwner(), useSession(), useDialogs()];
  const showIssued = (user: Account) =>
    dialogs.showOnce(`For ${user.userName}`, (close) => <Issued user={user} close={close} />);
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
      const { memberships, identity, ...profile } = user;
      dialogs.form(`Edit ${user.userName}`, {
        lead: identity && "Their name, roles and clearance come from the identity provider.",
        fields: identity ? localFields : [...nameFields, ...accessFields, adminField, ...localFields],
        stored: { ...profile, ...memberships.find(({ owner }) => owner === user.organization) },
        action: "Save",
        actionAfterReview: "Save all the same",
        review: async ({ disabled, instanceAdmin }) =>
          (disabled || instanceAdmin === false) && warningOf(await lockOutWarnings(user, self.userName)),
        submit: (changes) => api.put(pathOf(user), changes),
      });
    },
    rotate(user: Account) {
      // One's own new password would end this session before it could be read.
      const mayGetPassword = !user.identity && user.userName !== self.userName;
      const options = optionsOf(CREDENTIALS).filter(({ value }) => value !== "console" || mayGetPassword);
      dialogs.form(`New key or password for ${user.userName}`, {
        lead: "If they already have one of that kind, the old one stops working at once.",
        fields: [kindField("Kind", options)],
        initial: { kind: options.find(({ value }) => user.kinds.some((kind) => kind === value))?.value },
        action: "Make it",
        actionAfterReview: "Make it all the same",
        review: async ({ kind }) => kind === "api" && warningOf(await adminFileWarnings(user)),
        submit: (values) => api.post<Account>(`${pathOf(user)}/rotate`, values).then(showIssued),
      });
    },
  };
}
