import { randomInt } from "node:crypto";
import type { Account, Directory, Owner } from "../../core/access/index.ts";
import { type Actor, type AdminTx, administer, note, requireInstanceAdmin } from "../../core/access/index.ts";
import { addUserSource } from "../../core/claims/index.ts";
import { hashPassword, newId, randomToken, type Secrets, type Transaction, tables } from "../../core/storage/index.ts";
import { type CredentialKind, toFlag } from "../../db/tables.ts";
import { type Clearance, levelOf, type Role } from "../../values/access.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { fold, quote } from "../../values/text.ts";
import { ownerNamed } from "./owners.ts";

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

/** Hashing is slow on purpose, so this comes before the write and its lock. */
export async function issueCredential(
  secrets: Secrets,
  kind: CredentialKind,
  accessId?: string,
): Promise<NewCredential> {
  const secret = randomToken(kind === "api" ? 32 : 16);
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

export async function insertAccount(
  writer: Transaction,
  organization: Owner,
  user: NewUser,
  credential: NewCredential,
): Promise<number> {
  const [id, created_at] = [await newId(writer), Date.now()];
  const {
    userName,
    firstName = "",
    lastName = "",
    pseudonym = `member-${randomToken(4)}`,
    role,
    clearance = "red",
  } = user;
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

function checkAnAdminRemains({ directory }: AdminTx, leaving: Account): void {
  const canAdminister = (account: Account) =>
    account.instanceAdmin && !account.disabled && account.accessId !== undefined;
  if (
    !canAdminister(leaving) ||
    [...directory.accounts.values()].some((other) => other.id !== leaving.id && canAdminister(other))
  )
    return;
  throw invalid(`${quote(leaving.userName)} is the last instance administrator with a key. Add another first.`);
}

export function changeUser(actor: Actor, userName: string, changes: Profile & { disabled?: boolean }): Promise<void> {
  return administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    const next = { ...account, ...changes };
    if (next.disabled || !next.instanceAdmin) checkAnAdminRemains(tx, account);
    await tables(tx)
      .updateTable("account")
      .set({
        first_name: next.firstName,
        last_name: next.lastName,
        pseudonym: next.pseudonym,
        instance_admin: toFlag(next.instanceAdmin),
        counts_observations: toFlag(next.countsObservations),
        disabled: toFlag(next.disabled),
      })
      .where("id", "=", account.id)
      .execute();
    if (next.disabled) await tables(tx).deleteFrom("session").where("account_id", "=", account.id).execute();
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
  const { accessId, secrets } = accountNamed(actor.directory, userName);
  const kind = wanted ?? (["api", "taxii", "console"] as const).find((held) => secrets[held]) ?? "api";
  checkNameSuits(kind, userName);
  const credential = await issueCredential(actor.store.secrets, kind, accessId);
  await administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    await saveCredential(tx, account.id, credential);
    note(tx, `${account.userName}, ${kind}`);
  });
  return credential;
}

/** What the user wrote stays, and so does their name as its source. */
export function removeUser(actor: Actor, userName: string): Promise<void> {
  return administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    checkAnAdminRemains(tx, account);
    await tables(tx).deleteFrom("account").where("id", "=", account.id).execute();
    note(tx, account.userName);
  });
}

/** Adds the membership or changes it. If no clearance is given, a member keeps theirs and a new one gets red. */
export function setMember(
  actor: Actor,
  ownerName: string,
  userName: string,
  role: Role,
  clearance?: Clearance,
): Promise<void> {
  return administer(actor, async (tx) => {
    const [owner, account] = [ownerNamed(tx.directory, ownerName), accountNamed(tx.directory, userName)];
    const level = clearance ? levelOf(clearance) : (account.memberships.get(owner.id)?.clearance ?? levelOf("red"));
    await tables(tx)
      .insertInto("membership")
      .values({ account_id: account.id, owner_id: owner.id, role, clearance: level })
      .onConflict((conflict) => conflict.columns(["account_id", "owner_id"]).doUpdateSet({ role, clearance: level }))
      .execute();
    note(tx, `${account.userName}, ${role} of ${owner.name}${clearance ? `, ${clearance}` : ""}`);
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
    await tables(tx)
      .deleteFrom("membership")
      .where("account_id", "=", account.id)
      .where("owner_id", "=", owner.id)
      .execute();
    note(tx, `${account.userName} from ${owner.name}`);
  });
}
