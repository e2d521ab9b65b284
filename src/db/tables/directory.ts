// The installation, its owners and users, their settings, and the audit trail.
import type { Role } from "../../values/access.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag, Guarded } from "./columns.ts";

export type OwnerType = "Organization" | "Community";

export type CredentialKind = "api" | "taxii" | "console" | "token" | "misp";

/** The `owner_id` of a setting or audit row that belongs to the whole installation. */
export const INSTANCE = 0;

export interface DirectoryTables {
  /** A request with an Idempotency-Key that changed something. `sealed` is null until it has been answered. */
  receipt: { key_digest: string; request_id: string; created_at: Millis; sealed: string | null };
  installation: {
    id: 1;
    /** Rises with every change to what `core/access/directory.ts` caches. */
    revision: number;
    last_write: Stamp;
    key_check: string;
    indicator_uuid: string;
    collection_uuid: string;
    created_at: Millis;
  };
  owner: {
    id: number;
    name: string;
    name_key: string;
    type: OwnerType;
    last_write: Stamp;
    /** The newest tombstone that retention has removed, or 0. */
    forgotten_until: Stamp;
    created_at: Millis;
  };
  account: {
    id: number;
    user_name: string;
    name_key: string;
    organization_id: number;
    first_name: string;
    last_name: string;
    pseudonym: string;
    instance_admin: Flag;
    counts_observations: Flag;
    disabled: Flag;
    created_at: Millis;
  };
  membership: { account_id: number; owner_id: number; role: Role; clearance: number };
  /** `secret` is an encrypted key for `api`, and a password's hash otherwise. */
  credential: { account_id: number; kind: CredentialKind; access_id: string | null; secret: string };
  /** A removed user, whose name stays on what they did. */
  former_user: { id: number; user_name: string; organization_id: number | null };
  /** Until when a user was an admin of an owner with this clearance, or of `INSTANCE`, and so saw lists' addresses. */
  former_admin: { account_id: number; owner_id: number; clearance: number; ended_at: Millis };
  setting: { owner_id: number; key: string; value: string };
  exclusion: { id: number; type: string; summary: string; subdomains: Flag; created_at: Millis };
  indicator_type: { id: number; definition: string };
  attribute_type: { id: number; definition: string };
  audit: Guarded & {
    stamp: Stamp;
    user_name: string;
    action: string;
    detail: string | null;
    /** What the write changed outside the items, as the JSON of `FieldChange`s. Items have their `history`. */
    changes: string | null;
    /** Set when the write was about one item or two. */
    item_id: number | null;
    /** The second item, or the attribute that was written. */
    other_id: number | null;
    item_count: number;
    request_id: string | null;
    /** The time of the write, if its stamp was ahead of the clock. */
    dated_at: Millis | null;
  };
}
