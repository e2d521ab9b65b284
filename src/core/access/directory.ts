// The directory: the owners, users, settings, types and exclusions. Every request needs it, so it is kept in memory,
// and read again when `installation.revision` has changed.
import type { Connection } from "../../db/engine.ts";
import { type CredentialKind, INSTANCE, type OwnerType, type Tables } from "../../db/tables.ts";
import type { Role } from "../../values/access.ts";
import { Exclusions } from "../../values/indicators/exclusions.ts";
import { TypeCatalog } from "../../values/indicators/type-catalog.ts";
import { fold } from "../../values/text.ts";
import { AttributeCatalog, CUSTOM_ATTRIBUTE_TYPE_IDS } from "../../values/types/attribute-types.ts";
import { digestOf, type Secrets } from "../storage/secrets.ts";
import { isSecretSetting, type SettingKey, type SettingValue, settings } from "./settings.ts";

export interface Owner {
  id: number;
  name: string;
  type: OwnerType;
}

export interface Membership {
  role: Role;
  clearance: number;
}

export interface Account {
  id: number;
  userName: string;
  organization: Owner;
  firstName: string;
  lastName: string;
  pseudonym: string;
  instanceAdmin: boolean;
  countsObservations: boolean;
  disabled: boolean;
  /** By owner id. */
  memberships: Map<number, Membership>;
  accessId?: string;
  /** The signing key for `api`, and a password's hash otherwise. */
  secrets: Partial<Record<CredentialKind, string>>;
  /** Set if the user has a second factor. A new factor has another mark. */
  secondFactorMark?: string;
  /** Set if the user signs in through an identity provider. */
  identity?: { issuer: string; subject: string };
}

/** What is remembered of a removed user. */
export type FormerUser = Pick<Account, "userName"> & Partial<Pick<Account, "organization">>;

export async function loadDirectory(db: Connection, secrets: Secrets): Promise<Directory> {
  // The revision is read first. If a change slips in after that, the next request sees a newer revision and reloads.
  const installation = await db.selectFrom("installation").selectAll().executeTakeFirstOrThrow();
  const rows = {
    installation,
    credential: await db.selectFrom("credential").selectAll().execute(),
    membership: await db.selectFrom("membership").selectAll().orderBy("owner_id").execute(),
    account: await db.selectFrom("account").selectAll().orderBy("id").execute(),
    second_factor: await db.selectFrom("second_factor").selectAll().execute(),
    account_identity: await db.selectFrom("account_identity").selectAll().execute(),
    former_user: await db.selectFrom("former_user").selectAll().orderBy("id").execute(),
    owner: await db.selectFrom("owner").selectAll().orderBy("id").execute(),
    setting: await db.selectFrom("setting").selectAll().execute(),
    exclusion: await db.selectFrom("exclusion").selectAll().orderBy("id").execute(),
    indicator_type: await db.selectFrom("indicator_type").selectAll().orderBy("id").execute(),
    attribute_type: await db.selectFrom("attribute_type").selectAll().orderBy("id").execute(),
  };
  return new Directory(rows, secrets);
}

type Listed =
  | "credential"
  | "membership"
  | "account"
  | "second_factor"
  | "account_identity"
  | "former_user"
  | "owner"
  | "setting"
  | "exclusion"
  | "indicator_type"
  | "attribute_type";
type Rows = { installation: Tables["installation"] } & { [T in Listed]: Tables[T][] };

export class Directory {
  readonly installation: Omit<Tables["installation"], "last_write">;
  /** By id, oldest first. */
  readonly owners = new Map<number, Owner>();
  readonly accounts = new Map<number, Account>();
  readonly types: TypeCatalog;
  readonly attributeTypes: AttributeCatalog;
  readonly exclusions: Exclusions;
  readonly #ownersByName = new Map<string, Owner>();
  readonly #accountsByName = new Map<string, Account>();
  /** By the kind of credential and its digest. */
  readonly #accountsByToken = new Map<string, Account>();
  readonly #accountsByAccessId = new Map<string, Account>();
  readonly #formerUsers = new Map<number, FormerUser>();
  readonly #formerUsersByName = new Map<string, FormerUser>();
  readonly #settings = new Map<string, unknown>();

  constructor(rows: Rows, secrets: Secrets) {
    this.installation = rows.installation;
    for (const { id, name, name_key, type } of rows.owner) {
      const owner = { id, name, type };
      this.owners.set(id, owner);
      this.#ownersByName.set(name_key, owner);
    }
    for (const row of rows.account) this.#addAccount(row);
    for (const { account_id, owner_id, role, clearance } of rows.membership) {
      this.accounts.get(account_id)?.memberships.set(owner_id, { role, clearance });
    }
    for (const { account_id, kind, access_id, secret } of rows.credential) {
      const account = this.accounts.get(account_id);
      if (!account) continue;
      account.secrets[kind] = kind === "api" ? secrets.open(secret) : secret;
      if (kind === "token" || kind === "misp") this.#accountsByToken.set(`${kind} ${secret}`, account);
      if (access_id === null) continue;
      account.accessId = access_id;
      this.#accountsByAccessId.set(access_id, account);
    }
    for (const { account_id, secret } of rows.second_factor) {
      Object.assign(this.accounts.get(account_id) ?? {}, { secondFactorMark: digestOf(secret) });
    }
    for (const { account_id, issuer, subject } of rows.account_identity) {
      Object.assign(this.accounts.get(account_id) ?? {}, { identity: { issuer, subject } });
    }
    for (const { id, user_name, organization_id } of rows.former_user) {
      const user = { userName: user_name, organization: this.owners.get(organization_id ?? 0) };
      this.#formerUsers.set(id, user);
      this.#formerUsersByName.set(fold(user_name), user);
    }
    for (const { owner_id, key, value } of rows.setting)
      this.#settings.set(`${owner_id} ${key}`, JSON.parse(isSecretSetting(key) ? secrets.open(value) : value));
    this.types = new TypeCatalog(rows.indicator_type.map(({ definition }) => JSON.parse(definition)));
    this.attributeTypes = new AttributeCatalog(
      rows.attribute_type.map(({ id, definition }) => ({
        ...JSON.parse(definition),
        id: id + CUSTOM_ATTRIBUTE_TYPE_IDS,
        system: false,
      })),
    );
    this.exclusions = new Exclusions(rows.exclusion, this.types);
  }

  #addAccount(row: Tables["account"]) {
    const organization = this.owners.get(row.organization_id);
    if (!organization) return;
    const account: Account = {
      id: row.id,
      userName: row.user_name,
      organization,
      firstName: row.first_name,
      lastName: row.last_name,
      pseudonym: row.pseudonym,
      instanceAdmin: Boolean(row.instance_admin),
      countsObservations: Boolean(row.counts_observations),
      disabled: Boolean(row.disabled),
      memberships: new Map(),
      secrets: {},
    };
    this.accounts.set(account.id, account);
    this.#accountsByName.set(row.name_key, account);
  }

  ownerNamed(name: string): Owner | undefined {
    return this.#ownersByName.get(fold(name));
  }

  accountNamed(userName: string): Account | undefined {
    return this.#accountsByName.get(fold(userName));
  }

  formerUserNamed(userName: string): FormerUser | undefined {
    return this.#formerUsersByName.get(fold(userName));
  }

  /** The user who has this id, or who had it until they were removed. */
  userEver(id: number | null): FormerUser | undefined {
    return this.accounts.get(id ?? 0) ?? this.#formerUsers.get(id ?? 0);
  }

  accountWithToken(token: string, kind: "token" | "misp" = "token"): Account | undefined {
    return this.#accountsByToken.get(`${kind} ${digestOf(token)}`);
  }

  accountWithAccessId(accessId: string): Account | undefined {
    return this.#accountsByAccessId.get(accessId);
  }

  membersOf(owner: Owner): Account[] {
    return [...this.accounts.values()].filter((account) => account.memberships.has(owner.id));
  }

  /** `owner` matters only for a setting that each owner has its own value of. */
  setting<K extends SettingKey>(key: K, owner?: Owner): SettingValue<K> {
    const { scope, fallback } = settings[key];
    const ownerId = scope === "owner" ? owner?.id : INSTANCE;
    return (this.#settings.get(`${ownerId} ${key}`) ?? fallback) as SettingValue<K>;
  }
}
