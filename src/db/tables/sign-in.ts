// Sessions, second factors and single sign-on.
import type { Role } from "../../values/access.ts";
import type { Millis } from "../../values/time.ts";

export interface SignInTables {
  /**
   * A console session, or a link that sets a first password. It is valid while `password_mark` matches the user's way
   * of signing in.
   */
  session: {
    token_hash: string;
    purpose: "session" | "link";
    account_id: number;
    password_mark: string;
    created_at: Millis;
    used_at: Millis;
    expires_at: Millis;
    address: string | null;
    user_agent: string | null;
  };
  second_factor: {
    account_id: number;
    /** Encrypted. */
    secret: string;
    /** The time step of the last code that was accepted. No code of that step or an earlier one is accepted again. */
    last_step: number;
    /** The wrong codes since the last right one. */
    failures: number;
    next_try_at: Millis;
    /** The digests of those that are unused, as JSON. */
    recovery_codes: string;
  };
  identity_provider: {
    id: number;
    name: string;
    name_key: string;
    issuer: string;
    /** Encrypted. */
    client_secret: string | null;
    /** The `ProviderSettings` of `features/accounts/single-sign-on/providers.ts`, as JSON. */
    settings: string;
  };
  /** A mapping with no owner makes the group's members instance administrators. */
  group_mapping: {
    provider_id: number;
    position: number;
    group_name: string;
    owner_id: number | null;
    role: Role;
    clearance: number;
  };
  /** `group_names` is the JSON of the groups that the provider named at the last sign-in, if there has been one. */
  account_identity: { account_id: number; issuer: string; subject: string; group_names: string | null };
  /** A sign-in through a provider that has succeeded, and so cannot be repeated. */
  spent_sign_on: { state_hash: string; expires_at: Millis };
}
