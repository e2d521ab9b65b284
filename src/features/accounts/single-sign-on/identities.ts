// The users that a provider vouches for. An identity is an issuer and a subject. A name or a mail address can be
// changed, or given to somebody else, so neither ever finds a user.
import type { Account, Actor, AdminTx, Directory } from "../../../core/access/index.ts";
import { administer, note, writeDirectory } from "../../../core/access/index.ts";
import { tables } from "../../../core/storage/index.ts";
import { clearanceAt } from "../../../values/access.ts";
import { invalid } from "../../../values/errors.ts";
import { line } from "../../../values/fields.ts";
import { quote } from "../../../values/text.ts";
import { type Access, insertMemberships, sameAccess, saveAccess } from "../access.ts";
import { checkAnAdminRemains, isLastAdministrator } from "../administrators.ts";
import { dropSessions } from "../sign-in/sessions.ts";
import { accountNamed, insertAccountRow } from "../users.ts";
import { accessFor, noAccess } from "./mapping.ts";
import type { Person } from "./protocol.ts";
import { allProviders, type Provider, providerNamed } from "./providers.ts";

export const accountWith = (directory: Directory, issuer: string, subject: string) =>
  [...directory.accounts.values()].find(({ identity }) => identity?.issuer === issuer && identity.subject === subject);

const textIn = ({ claims }: Person, claim: string) => line(190).safeParse(claims[claim]).data;

export const suggestedName = ({ userNameClaim }: Provider, person: Person) =>
  textIn(person, userNameClaim) ?? textIn(person, "email") ?? textIn(person, "sub") ?? "user";

/** A newcomer must not pass for anybody else, or for somebody who has left, in the record of who did what. */
function freeName(directory: Directory, wanted: string): string {
  const pseudonyms = new Set([...directory.accounts.values()].map(({ pseudonym }) => pseudonym));
  const isTaken = (name: string) =>
    directory.accountNamed(name) ??
    directory.formerUserNamed(name) ??
    directory.accountWithAccessId(name) ??
    pseudonyms.has(name);
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}-${number}`;
  return name;
}

const namesOf = (person: Person, account?: Account) => ({
  firstName: textIn(person, "given_name") ?? textIn(person, "name") ?? account?.firstName ?? "",
  lastName: textIn(person, "family_name") ?? account?.lastName ?? "",
});

function describe(directory: Directory, { instanceAdmin, memberships }: Access): string {
  const roles = [...memberships].map(
    ([id, { role, clearance }]) => `${role} of ${directory.owners.get(id)?.name} (${clearanceAt(clearance)})`,
  );
  return [...(instanceAdmin ? ["instance administrator"] : []), ...roles].join(", ") || "no access";
}

async function addIdentity(tx: AdminTx, account_id: number, issuer: string, subject: string, groups?: string[]) {
  const group_names = groups ? JSON.stringify(groups) : null;
  await tables(tx).insertInto("account_identity").values({ account_id, issuer, subject, group_names }).execute();
}

async function addNewcomer(tx: AdminTx, provider: Provider, person: Person, access: Access): Promise<void> {
  const userName = freeName(tx.directory, suggestedName(provider, person));
  const { organization, instanceAdmin } = access;
  const id = await insertAccountRow(tx, organization, { userName, instanceAdmin, ...namesOf(person) });
  await insertMemberships(tx, id, access);
  await addIdentity(tx, id, provider.issuer, person.subject, person.groups);
  note(tx, `${userName}, new from ${provider.name}: ${describe(tx.directory, access)}`);
}

async function updateUser(tx: AdminTx, account: Account, person: Person, access: Access): Promise<void> {
  const { firstName, lastName } = namesOf(person, account);
  await tables(tx)
    .updateTable("account")
    .set({ first_name: firstName, last_name: lastName })
    .where("id", "=", account.id)
    .execute();
  await tables(tx)
    .updateTable("account_identity")
    .set({ group_names: JSON.stringify(person.groups ?? []) })
    .where("account_id", "=", account.id)
    .execute();
  await saveAccess(tx, account, access);
  if (access.memberships.size === 0) await dropSessions(tx, account);
  note(tx, `${account.userName}: ${describe(tx.directory, access)}`);
}

/** Most sign-ins change nothing, and then no node has to read the directory again. */
async function isUpToDate({ store }: Actor, account: Account, person: Person, access: Access): Promise<boolean> {
  const { firstName, lastName } = namesOf(person, account);
  const identity = tables(store).selectFrom("account_identity").where("account_id", "=", account.id);
  const stored = await identity.select("group_names").executeTakeFirst();
  return (
    sameAccess(account, access) &&
    account.firstName === firstName &&
    account.lastName === lastName &&
    stored?.group_names === JSON.stringify(person.groups ?? [])
  );
}

/** Gives the person exactly what their groups map to. A stranger whose groups give nothing is not stored at all. */
export async function applyGroups(actor: Actor, provider: Provider, person: Person): Promise<void> {
  function plan({ directory }: Actor, { mappings }: Pick<Provider, "mappings">) {
    const account = accountWith(directory, provider.issuer, person.subject);
    const access = accessFor(mappings, person.groups ?? [], account?.organization);
    return { account, access: access ?? (account && noAccess(account)) };
  }
  const expected = plan(actor, provider);
  if (!expected.access) return;
  if (expected.account && (await isUpToDate(actor, expected.account, person, expected.access))) return;
  await writeDirectory({ ...actor, action: "Apply an identity provider's groups" }, async (tx) => {
    // An administrator may have changed the mappings while the provider was being asked.
    const current = (await allProviders(tx, tx)).find(({ id }) => id === provider.id);
    const { account, access } = plan(tx, current ?? { mappings: [] });
    if (access) await (account ? updateUser(tx, account, person, access) : addNewcomer(tx, provider, person, access));
  });
}

/** Moves a local user to single sign-on, with all that is theirs. Their password would go round the provider, so it goes. */
export const linkIdentity = (actor: Actor, userName: string, providerName: string, subject: string) =>
  administer(actor, async (tx) => {
    const [db, account] = [tables(tx), accountNamed(tx.directory, userName)];
    const { issuer, name } = await providerNamed(tx, providerName, tx);
    const holder = accountWith(tx.directory, issuer, subject);
    if (holder && holder.id !== account.id) {
      throw invalid(`subject is already the identity of ${quote(holder.userName)}. Remove that user first.`);
    }
    checkAnAdminRemains(tx.directory, account);
    if (isLastAdministrator(tx.directory, account, "console")) {
      throw invalid(
        `${quote(account.userName)} is the only instance administrator with a password, and is needed when the provider is down. Add another first.`,
      );
    }
    await db.deleteFrom("account_identity").where("account_id", "=", account.id).execute();
    await db.deleteFrom("second_factor").where("account_id", "=", account.id).execute();
    await db.deleteFrom("credential").where("account_id", "=", account.id).where("kind", "=", "console").execute();
    await addIdentity(tx, account.id, issuer, subject);
    await dropSessions(tx, account);
    note(tx, `${account.userName} as ${subject} at ${name}`);
  });

/** The user keeps the access that they have, and an administrator decides it from now on. */
export const unlinkIdentity = (actor: Actor, userName: string) =>
  administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    if (!account.identity) throw invalid(`${quote(account.userName)} does not sign in through an identity provider.`);
    await tables(tx).deleteFrom("account_identity").where("account_id", "=", account.id).execute();
    await dropSessions(tx, account);
    note(tx, account.userName);
  });
