// The identity providers, and the mappings of their groups.
import type { Account, Actor, AdminTx, Directory } from "../../../core/access/index.ts";
import { administer, note, requireInstanceAdmin } from "../../../core/access/index.ts";
import { newId, tables } from "../../../core/storage/index.ts";
import { type Clearance, clearanceAt, levelOf, type Role } from "../../../values/access.ts";
import { invalid, messageOf, notFound } from "../../../values/errors.ts";
import { fold, quote, sameName } from "../../../values/text.ts";
import { saveAccess } from "../access.ts";
import { ownerNamed } from "../owners.ts";
import { dropSessions } from "../sign-in/sessions.ts";
import { accessFor, type Mapping, narrowed } from "./mapping.ts";
import { type Connection, exactIssuer } from "./protocol.ts";

export type ProviderSettings = Omit<Connection, "issuer" | "clientSecret"> & { disabled: boolean };

export interface Provider extends Connection, ProviderSettings {
  id: number;
  name: string;
  mappings: Mapping[];
}

/** A `clientSecret` of "" removes it. */
export type ProviderChanges = Partial<Omit<Provider, "id" | "mappings">>;

const DEFAULTS: Omit<ProviderSettings, "clientId"> = {
  clientAuthentication: "basic",
  scopes: "openid profile email",
  groupsClaim: "groups",
  userNameClaim: "preferred_username",
  disabled: false,
};

type Reader = Pick<Actor, "store" | "directory">;

/** Inside a write, give its transaction as `tx`. */
export async function allProviders({ store, directory }: Reader, tx?: AdminTx): Promise<Provider[]> {
  const db = tables(tx ?? store);
  const rows = await db.selectFrom("identity_provider").selectAll().orderBy("id").execute();
  const mappings = await db.selectFrom("group_mapping").selectAll().orderBy("position").execute();
  return rows.map(({ id, name, issuer, client_secret, settings }) => ({
    ...DEFAULTS,
    ...JSON.parse(settings),
    ...{ id, name, issuer, clientSecret: client_secret ? store.secrets.open(client_secret) : undefined },
    mappings: mappings
      .filter(({ provider_id }) => provider_id === id)
      .flatMap(({ group_name: group, owner_id, role, clearance }) => {
        const owner = directory.owners.get(owner_id ?? 0);
        // An owner that is newer than the directory must not be taken for the absence of one.
        return owner || owner_id === null ? { group, owner, role, clearance } : [];
      }),
  }));
}

export async function providerNamed(reader: Reader, name: string, tx?: AdminTx): Promise<Provider> {
  const provider = (await allProviders(reader, tx)).find((one) => sameName(one.name, name));
  if (!provider) throw notFound(`no identity provider ${quote(name)}.`);
  return provider;
}

export const usersOf = (directory: Directory, { issuer }: Provider): Account[] =>
  [...directory.accounts.values()].filter(({ identity }) => identity?.issuer === issuer);

/** A mistyped issuer is refused now, and not at somebody's first sign-in. */
const confirmedIssuer = (connection: Connection) =>
  exactIssuer(connection).catch((error) => {
    throw invalid(
      `issuer must be the address of a running OpenID Connect provider, which serves /.well-known/openid-configuration below it: ${messageOf(error)}.`,
    );
  });

async function rowFor(tx: AdminTx, provider: Provider) {
  const { id, name, issuer, clientSecret, mappings: _mappings, ...settings } = provider;
  for (const other of await allProviders(tx, tx)) {
    if (other.id === id) continue;
    if (sameName(other.name, name)) throw invalid(`The name ${quote(other.name)} is taken by another provider.`);
    if (other.issuer === issuer) throw invalid(`issuer is already that of ${quote(other.name)}.`);
  }
  const client_secret = clientSecret ? tx.store.secrets.seal(clientSecret) : null;
  return { id, name, name_key: fold(name), issuer, client_secret, settings: JSON.stringify(settings) };
}

export async function addProvider(
  actor: Actor,
  given: ProviderChanges & Pick<Provider, "name" | "issuer" | "clientId">,
): Promise<void> {
  requireInstanceAdmin(actor);
  const issuer = await confirmedIssuer({ ...DEFAULTS, ...given });
  await administer(actor, async (tx) => {
    const row = await rowFor(tx, { ...DEFAULTS, ...given, issuer, id: await newId(tx), mappings: [] });
    await tables(tx).insertInto("identity_provider").values(row).execute();
    note(tx, `${given.name}, at ${issuer}`);
  });
}

export async function changeProvider(actor: Actor, name: string, changes: ProviderChanges): Promise<void> {
  requireInstanceAdmin(actor);
  const known = await providerNamed(actor, name);
  const isMoved = changes.issuer !== undefined && changes.issuer !== known.issuer;
  const moved = isMoved && { issuer: await confirmedIssuer({ ...known, ...changes }) };
  await administer(actor, async (tx) => {
    const before = await providerNamed(tx, name, tx);
    const [after, users] = [{ ...before, ...changes, ...moved }, usersOf(tx.directory, before)];
    if (after.issuer !== before.issuer && users.length > 0) {
      throw invalid("issuer cannot change, because it is part of each user's identity. Add another provider instead.");
    }
    const row = await rowFor(tx, after);
    await tables(tx).updateTable("identity_provider").set(row).where("id", "=", before.id).execute();
    if (after.disabled) for (const user of users) await dropSessions(tx, user);
    const said = Object.entries(changes).map(([key, value]) => (key === "clientSecret" ? key : `${key} ${value}`));
    note(tx, `${before.name}: ${said.join(", ")}`);
  });
}

/** What the mappings no longer give is taken away at once, so that no session or key keeps it. */
async function withdrawAccess(tx: AdminTx, provider: Provider, mappings: readonly Mapping[]): Promise<void> {
  const identities = tables(tx).selectFrom("account_identity").where("issuer", "=", provider.issuer);
  for (const { account_id, group_names } of await identities.selectAll().execute()) {
    const account = tx.directory.accounts.get(account_id);
    if (!account || group_names === null) continue;
    const access = narrowed(account, accessFor(mappings, JSON.parse(group_names), account.organization));
    await saveAccess(tx, account, access);
    if (access.memberships.size === 0) await dropSessions(tx, account);
  }
}

/** Its users stay, with no access. Adding the same issuer again finds them. */
export const removeProvider = (actor: Actor, name: string) =>
  administer(actor, async (tx) => {
    const provider = await providerNamed(tx, name, tx);
    await withdrawAccess(tx, provider, []);
    await tables(tx).deleteFrom("identity_provider").where("id", "=", provider.id).execute();
    note(tx, provider.name);
  });

/** Names one mapping: a group with an owner, or a group that makes instance administrators. */
export interface MappingKey {
  group: string;
  ownerName?: string;
  instanceAdmin?: boolean;
}

function targetOf({ directory }: AdminTx, { ownerName, instanceAdmin }: MappingKey) {
  if (Boolean(instanceAdmin) === (ownerName !== undefined)) {
    throw invalid("A mapping gives either a role in an owner, or the rights of an instance administrator. Name one.");
  }
  return ownerName === undefined ? undefined : ownerNamed(directory, ownerName);
}

async function saveMappings(tx: AdminTx, provider: Provider, mappings: readonly Mapping[]): Promise<void> {
  await tables(tx).deleteFrom("group_mapping").where("provider_id", "=", provider.id).execute();
  for (const [position, { group, owner, role, clearance }] of mappings.entries()) {
    const row = { provider_id: provider.id, position, group_name: group, owner_id: owner?.id ?? null, role, clearance };
    await tables(tx).insertInto("group_mapping").values(row).execute();
  }
  await withdrawAccess(tx, provider, mappings);
}

/** Adds the mapping or changes it. What is not given stays, and a new one starts as a reader up to amber. */
export const setMapping = (actor: Actor, name: string, given: MappingKey & { role?: Role; clearance?: Clearance }) =>
  administer(actor, async (tx) => {
    const [provider, owner, { group }] = [await providerNamed(tx, name, tx), targetOf(tx, given), given];
    const old = provider.mappings.find((one) => one.group === group && one.owner?.id === owner?.id);
    const role = given.role ?? old?.role ?? "reader";
    const clearance = given.clearance ? levelOf(given.clearance) : (old?.clearance ?? levelOf("amber"));
    const mapping = { group, owner, role, clearance };
    const others = provider.mappings.map((one) => (one === old ? mapping : one));
    await saveMappings(tx, provider, old ? others : [...others, mapping]);
    const gives = owner ? `${role} of ${owner.name}, ${clearanceAt(clearance)}` : "instance administrator";
    note(tx, `${provider.name}: ${group} as ${gives}`);
  });

export const removeMapping = (actor: Actor, name: string, key: MappingKey) =>
  administer(actor, async (tx) => {
    const [provider, owner] = [await providerNamed(tx, name, tx), targetOf(tx, key)];
    const kept = provider.mappings.filter((one) => one.group !== key.group || one.owner?.id !== owner?.id);
    if (kept.length === provider.mappings.length) throw notFound(`the group ${quote(key.group)} has no such mapping.`);
    await saveMappings(tx, provider, kept);
    note(tx, `${provider.name}: ${key.group} from ${owner?.name ?? "the instance administrators"}`);
  });
