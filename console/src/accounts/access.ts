import type { Account, Member } from "../../../src/features/accounts/schema.ts";
import { CLEARANCES, type Role } from "../../../src/values/access.ts";
import type { Field } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";

export type { Member };

export const CREDENTIALS = { console: "Console password", api: "API key", taxii: "TAXII password" };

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
