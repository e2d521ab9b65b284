import { CLEARANCES, type Clearance, type Role } from "../../../src/values/access.ts";
import type { Person } from "../api/types.ts";
import type { Field } from "../forms/field.ts";
import { tlpName } from "../lib/format.ts";

export type Member = { userName: string; owner: string; role: Role; clearance: Clearance };

export const CREDENTIALS = { console: "Console password", api: "API key", taxii: "TAXII password" };

export interface Account extends Person {
  pseudonym: string;
  organization: string;
  kinds: (keyof typeof CREDENTIALS)[];
  accessId?: string;
  instanceAdmin: boolean;
  countsObservations: boolean;
  disabled: boolean;
  memberships: Member[];
  /** Only in the answer that made it. */
  secretKey?: string;
  password?: string;
}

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
