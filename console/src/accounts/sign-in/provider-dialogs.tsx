import { Stack } from "@mantine/core";
import type { GroupMapping, IdentityProvider } from "../../../../src/features/accounts/schema.ts";
import { path } from "../../api/http.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { type Field, filled } from "../../forms/field.ts";
import { counted } from "../../lib/format.ts";
import { useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { Secret } from "../../ui/Secret.tsx";
import { Warning } from "../../ui/Warning.tsx";
import { accessFields, adminField, optionsOf } from "../access.ts";

export const PROVIDERS = "/admin/identityProviders";

const providerFields = (secretHint: string): Field[] => [
  { name: "name", label: "Name", required: true, hint: "The button will say “Sign in with” and this name." },
  { name: "issuer", label: "Issuer", required: true, placeholder: "https://login.example.com/realms/staff" },
  { name: "clientId", label: "Client ID", required: true },
  { name: "clientSecret", label: "Client secret", kind: "password", hint: secretHint },
  { name: "scopes", label: "Scopes", required: true, half: true },
  {
    name: "clientAuthentication",
    label: "Send the secret",
    kind: "select",
    required: true,
    options: optionsOf({ basic: "With HTTP Basic", post: "In the request's body" }),
    half: true,
  },
  { name: "groupsClaim", label: "Claim with the groups", required: true, half: true },
  { name: "userNameClaim", label: "Claim with the user name", required: true, half: true },
];

const disabledField: Field = {
  name: "disabled",
  label: "Disabled",
  kind: "switch",
  hint: "Refuses sign-ins through it.",
};

export function useAddProvider() {
  const [{ api }, dialogs] = [useOwner(), useDialogs()];
  return (origin: string) =>
    dialogs.form("New identity provider", {
      lead: (
        <Stack gap="xs">
          First register threatkeep at the provider, as a web application that uses the authorization code flow.
          <Secret label="Redirect address" text={new URL("/console/sign-on/callback", origin).href} />
        </Stack>
      ),
      fields: providerFields("Leave it empty for a public client."),
      initial: {
        scopes: "openid profile email",
        clientAuthentication: "basic",
        groupsClaim: "groups",
        userNameClaim: "preferred_username",
      },
      action: "Add the provider",
      submit: (values) => api.post(PROVIDERS, filled(values)),
    });
}

export function useProviderDialogs(provider: IdentityProvider) {
  const [{ api }, { owners, user }, dialogs] = [useOwner(), useSession(), useDialogs()];
  const { mappings, ...settings } = provider;
  const [at, users] = [PROVIDERS + path`/${provider.name}`, counted(provider.userCount, "user")];
  const groupField: Field = {
    name: "group",
    label: "Group",
    required: true,
    hint: "Exactly as the provider sends it.",
  };
  const ownerField: Field = {
    name: "ownerName",
    label: "Owner",
    kind: "select",
    required: true,
    options: owners.map(({ name }) => name),
  };
  return {
    edit: () =>
      dialogs.form(`Edit ${provider.name}`, {
        fields: [
          ...providerFields(
            provider.hasClientSecret ? "Leave it empty to keep the one that is stored." : "It has none.",
          ),
          disabledField,
        ],
        stored: settings,
        action: "Save",
        review: async ({ disabled }) => disabled && <Warning>The sessions of its {users} end at once.</Warning>,
        submit: (changes) => api.put(at, changes),
      }),
    remove: () =>
      dialogs.confirm(
        `Remove ${provider.name}?`,
        `Its ${counted(mappings.length, "mapping")} will go with it. Its ${users} will be signed out and lose all access, but stay in the list of users.`,
        "Remove the provider",
        () => api.delete(at),
      ),
    map: () =>
      dialogs.form(`Map a group of ${provider.name}`, {
        lead: "The group's members get this when they next sign in.",
        fields: ({ instanceAdmin }) => [
          groupField,
          ...(instanceAdmin ? [] : [ownerField, ...accessFields]),
          adminField,
        ],
        initial: { ownerName: user.organization, role: "reader", clearance: "amber" },
        action: "Map the group",
        review: async ({ group, ownerName }) =>
          mappings.some((one) => one.group === group && one.ownerName === ownerName) && (
            <Warning>This group has such a mapping already, which this one would replace.</Warning>
          ),
        submit: (values) => api.put(`${at}/mappings`, values),
      }),
    editMapping: ({ group, ownerName, role, clearance }: GroupMapping) =>
      dialogs.form(`${group} in ${ownerName}`, {
        lead: "Its members lose rights at once, and gain them when they next sign in.",
        fields: accessFields,
        stored: { role, clearance },
        action: "Save",
        submit: (changes) => api.put(`${at}/mappings`, { group, ownerName, ...changes }),
      }),
    unmap: ({ group, ownerName, instanceAdmin }: GroupMapping) =>
      dialogs.confirm(
        `Remove the mapping of ${group}?`,
        `Its members at once lose ${ownerName ? `their place in ${ownerName}` : "the rights of an instance administrator"}, unless another of their groups gives that.`,
        "Remove the mapping",
        () => api.delete(`${at}/mappings`, { group, ownerName, instanceAdmin }),
      ),
  };
}
