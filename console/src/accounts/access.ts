import type { Account, Member } from "../../../src/features/accounts/schema.ts";
import { CLEARANCES, type Role } from "../../../src/values/access.ts";
import { path } from "../api/http.ts";
import type { Field } from "../forms/field.ts";
import { number, tlpName } from "../lib/format.ts";

export type { Member };

export const CREDENTIALS = {
  console: "Console password",
  api: "API key",
  taxii: "TAXII password",
  token: "Bearer token",
  misp: "MISP key",
};

export type { Account };

const ROLE_NAMES: Record<Role, string> = {
  reader: "Reader: only reads",
  editor: "Editor: can also change and import",
  admin: "Admin: also manages feeds and block lists",
};

export const optionsOf = (names: Record<string, string>) =>
  Object.entries(names).map(([value, label]) => ({ value, label }));

export const accessFields: Field[] = [
  { name: "role", label: "Role", kind: "select", required: true, options: optionsOf(ROLE_NAMES), half: true },
  {
    name: "clearance",
    label: "Sees up to",
    kind: "select",
    required: true,
    options: CLEARANCES.map((value) => ({ value, label: tlpName(value) })),
    half: true,
  },
];

export const adminField: Field = {
  name: "instanceAdmin",
  label: "Instance administrator",
  kind: "switch",
  hint: "Manages users and settings, and sees everything in every owner.",
};

export const pathOf = ({ userName }: Account) => path`/admin/users/${userName}`;

const MOST_NAMED = 10;

/** The first few names, and how many of the `total` are left out. */
export function someOf(names: readonly string[], total = names.length): string {
  const shown = names.slice(0, MOST_NAMED);
  return shown.join(", ") + (total > shown.length ? ` and ${number(total - shown.length)} more` : "");
}
