import { randomInt } from "node:crypto";
import type { Account, Directory, Owner } from "../../core/access/index.ts";
import { type Actor, administer, note, requireInstanceAdmin } from "../../core/access/index.ts";
import { addUserSource } from "../../core/claims/index.ts";
import {
  digestOf,
  hashPassword,
  newId,
  randomToken,
  type Secrets,
  type Transaction,
  tables,
} from "../../core/storage/index.ts";
import { type CredentialKind, toFlag } from "../../db/tables.ts";
import { type Clearance, levelOf, type Role } from "../../values/access.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { fold, quote } from "../../values/text.ts";
import { changeAccess } from "./access.ts";
import { checkAnAdminRemains } from "./administrators.ts";
import { ownerNamed } from "./owners.ts";
import { accountKind } from "./schema.ts";
import { dropSessions } from "./sign-in/sessions.ts";

export interface Profile {
  firstName?: string;
  lastName?: string;
  pseudonym?: string;
  countsObservations?: boolean;
  instanceAdmin?: boolean;
}

export interface NewUser extends Profile {
  userName: string;
  role: Role;
  clearance?: Clearance;
}

/** A new key or password. It is shown this once. */
export interface NewCredential {
  kind: CredentialKind;
  accessId?: string;
  secret: string;
  stored: string;
}

export function accountNamed(directory: Directory, userName: string): Account {
  const account = directory.accountNamed(userName);
  if (!account) throw notFound(`no user ${quote(userName)}.`);
  return account;
}

const tenDigits = () => String(randomInt(1e9, 1e10));

/** MISP's clients check that a key has 40 characters. */
const SECRET_BYTES: Record<CredentialKind, number> = { api: 32, token: 32, misp: 20, taxii: 16, console: 16 };

/** Hashing is slow on purpose, so this comes before the write and its lock. */
export async function issueCredential(
  secrets: Secrets,
  kind: CredentialKind,
  accessId?: string,
): Promise<NewCredential> {
  const secret = randomToken(SECRET_BYTES[kind]);
  // A token or a MISP key is too long to guess, so a quick digest protects it, and also finds its user.
  if (kind === "token" || kind === "misp") return { kind, secret, stored: digestOf(secret) };
  if (kind !== "api") return { kind, secret, stored: await hashPassword(secret) };
  return { kind, accessId: accessId ?? tenDigits() + tenDigits(), secret, stored: secrets.seal(secret) };
}

export async function saveCredential(
  tx: Transaction,
  account_id: number,
  { kind, accessId, stored }: Omit<NewCredential, "secret">,
): Promise<void> {
  await tables(tx).deleteFrom("credential").where("account_id", "=", account_id).where("kind", "=", kind).execute();
  await tables(tx)
    .insertInto("credential")
    .values({ account_id, kind, access_id: accessId ?? null, secret: stored })
    .execute();
}

/** A user who is not yet a member of anything, and has no way to sign in. */
export async function insertAccountRow(
  writer: Transaction,
  organization: Owner,
  user: Profile & { userName: string },
): Promise<number> {
  const [id, created_at] = [await newId(writer), Date.now()];
  const { userName, firstName = "", lastName = "", pseudonym = `member-${randomToken(4)}` } = user;
  await tables(writer)
    .insertInto("account")
    .values({
      id,
      user_name: userName,
      name_key: fold(userName),
      organization_id: organization.id,
      first_name: firstName,
      last_name: lastName,
      pseudonym,
      instance_admin: toFlag(user.instanceAdmin),
      counts_observations: toFlag(user.countsObservations ?? true),
      disabled: 0,
      created_at,
    })
    .execute();
  await addUserSource(writer, id, userName);
  return id;
}

export async function insertAccount(
  writer: Transaction,
  organization: Owner,
  user: NewUser,
  credential: NewCredential,
): Promise<number> {
  const { role, clearance = "red" } = user;
  const id = await insertAccountRow(writer, organization, user);
  await tables(writer)
    .insertInto("membership")
    .values({ account_id: id, owner_id: organization.id, role, clearance: levelOf(clearance) })
    .execute();
  await saveCredential(writer, id, credential);
  return id;
}

function checkNameSuits(kind: CredentialKind, userName: string): void {
  if (kind === "taxii" && userName.includes(":"))
    throw invalid("A TAXII account's userName must not contain a colon, because HTTP Basic cannot carry one.");
}

export async function addUser(
  actor: Actor,
  organizationName: string,
  user: NewUser,
  kind: CredentialKind,
): Promise<NewCredential> {
  requireInstanceAdmin(actor);
  checkNameSuits(kind, user.userName);
  const credential = await issueCredential(actor.store.secrets, kind);
  await administer(actor, async (tx) => {
    const organization = ownerNamed(tx.directory, organizationName);
    if (organization.type !== "Organization") {
      throw invalid(
        `${quote(organization.name)} is a community. Add the user to an organization, then make them a member.`,
      );
    }
    if (tx.directory.accountNamed(user.userName)) throw invalid(`The user ${quote(user.userName)} already exists.`);
    await insertAccount(tx, organization, user, credential);
    note(tx, `${user.userName}, ${user.role} of ${organization.name}`);
  });
  return credential;
}

/** A member keeps what is not given. A new one needs a role, and gets red clearance unless another is given. */
function withMembership(account: Account, owner: Owner, role?: Role, clearance?: Clearance): Account["memberships"] {
  const old = account.memberships.get(owner.id);
  const wanted = role ?? old?.role;
  if (!wanted) throw invalid(`role is required, because ${quote(account.userName)} is not yet a member.`);
  const level = clearance ? levelOf(clearance) : (old?.clearance ?? levelOf("red"));
  return new Map(account.memberships).set(owner.id, { role: wanted, clearance: level });
}

/** `role` and `clearance` are those in the user's own organization. */
export type UserChanges = Profile & { disabled?: boolean; role?: Role; clearance?: Clearance };

/** Saves all of the changes, or none. */
export function changeUser(actor: Actor, userName: string, changes: UserChanges): Promise<void> {
  return administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    const { role, clearance, ...next } = { ...account, ...changes };
    if (next.disabled || !next.instanceAdmin) checkAnAdminRemains(tx.directory, account);
    const memberships =
      role || clearance ? withMembership(account, account.organization, role, clearance) : account.memberships;
    await changeAccess(tx, account, { instanceAdmin: next.instanceAdmin, memberships });
    await tables(tx)
      .updateTable("account")
      .set({
        first_name: next.firstName,
        last_name: next.lastName,
        pseudonym: next.pseudonym,
        counts_observations: toFlag(next.countsObservations),
        disabled: toFlag(next.disabled),
      })
      .where("id", "=", account.id)
      .execute();
    if (next.disabled) await dropSessions(tx, account);
    note(
      tx,
      `${account.userName}: ${Object.entries(changes)
        .map((change) => change.join(" "))
        .join(", ")}`,
    );
  });
}

/** Replaces the user's key or password of that kind, or gives them one. The default is the kind that they have. */
export async function rotateCredential(
  actor: Actor,
  userName: string,
  wanted?: CredentialKind,
): Promise<NewCredential> {
  requireInstanceAdmin(actor);
  const { accessId, secrets, identity } = accountNamed(actor.directory, userName);
  const kind = wanted ?? accountKind.options.find((held) => secrets[held]) ?? "api";
  checkNameSuits(kind, userName);
  if (kind === "console" && identity) {
    throw invalid(`${quote(userName)} signs in through an identity provider, and a password would go round it.`);
  }
  const credential = await issueCredential(actor.store.secrets, kind, accessId);
  await administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    await saveCredential(tx, account.id, credential);
    note(tx, `${account.userName}, ${kind}`);
  });
  return credential;
}

/** Adds the membership or changes it. */
export function setMember(
  actor: Actor,
  ownerName: string,
  userName: string,
  role?: Role,
  clearance?: Clearance,
): Promise<void> {
  return administer(actor, async (tx) => {
    const [owner, account] = [ownerNamed(tx.directory, ownerName), accountNamed(tx.directory, userName)];
    const memberships = withMembership(account, owner, role, clearance);
    await changeAccess(tx, account, { memberships });
    const held = memberships.get(owner.id)?.role;
    note(tx, `${account.userName}, ${held} of ${owner.name}${clearance ? `, ${clearance}` : ""}`);
  });
}

export function removeMember(actor: Actor, ownerName: string, userName: string): Promise<void> {
  return administer(actor, async (tx) => {
    const [owner, account] = [ownerNamed(tx.directory, ownerName), accountNamed(tx.directory, userName)];
    if (!account.memberships.has(owner.id))
      throw notFound(`${quote(account.userName)} is not a member of ${quote(owner.name)}.`);
    if (account.organization.id === owner.id) {
      throw invalid(`${quote(owner.name)} is the user's own organization. Disable or remove the user instead.`);
    }
    await changeAccess(tx, account, {
      memberships: new Map([...account.memberships].filter(([id]) => id !== owner.id)),
    });
    note(tx, `${account.userName} from ${owner.name}`);
  });
}
