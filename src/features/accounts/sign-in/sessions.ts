import type { Account, Actor, Caller, Directory } from "../../../core/access/index.ts";
import { note, writeInstance } from "../../../core/access/index.ts";
import { bookkeep, digestOf, randomToken, type Store, type Transaction, tables } from "../../../core/storage/index.ts";
import { unlessUnwritable } from "../../../db/outage.ts";
import type { Tables } from "../../../db/tables.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { DAY, formatSeconds, HOUR, MINUTE } from "../../../values/time.ts";
import type * as schema from "../schema.ts";
import type { Visit } from "./failures.ts";

type Row = Tables["session"];

const IDLE_LIMIT = 12 * HOUR;
export const LONGEST_SESSION = 7 * DAY;
/** A provider tells us who has left, or changed groups, only when they sign in. */
const LONGEST_PROVIDER_SESSION = 12 * HOUR;
const LINK_LIFE = 7 * DAY;
/** A session is extended only in steps of this size, so that most requests need not write to the database. */
const RENEWAL_STEP = 10 * MINUTE;
const LONGEST_USER_AGENT = 300;

/** Ties a token to the password, second factor or identity that it was issued under, so that a new one ends it. */
export const markOf = ({ secrets, secondFactorMark = "", identity }: Account) =>
  digestOf(identity ? JSON.stringify([identity.issuer, identity.subject]) : (secrets.console ?? "") + secondFactorMark);

/** A user who signs in through a provider is asked for a second factor there. */
export const lacksRequiredFactor = (directory: Directory, account: Account) =>
  directory.setting("secondFactorRequired") && !account.identity && !account.secondFactorMark;

async function insertToken(tx: Transaction, purpose: Row["purpose"], account: Account, visit?: Visit) {
  const [token, now] = [randomToken(), Date.now()];
  await tables(tx).deleteFrom("session").where("expires_at", "<=", now).execute();
  await tables(tx)
    .insertInto("session")
    .values({
      token_hash: digestOf(token),
      purpose,
      account_id: account.id,
      password_mark: markOf(account),
      created_at: now,
      used_at: now,
      expires_at: now + (purpose === "link" ? LINK_LIFE : IDLE_LIMIT),
      address: visit?.address ?? null,
      user_agent: visit?.userAgent?.slice(0, LONGEST_USER_AGENT) ?? null,
    })
    .execute();
  return token;
}

const isValid = (directory: Directory, account: Account, { purpose, password_mark, expires_at }: Row) =>
  !account.disabled &&
  expires_at > Date.now() &&
  password_mark === markOf(account) &&
  (purpose === "link" || !lacksRequiredFactor(directory, account));

async function findToken(store: Store, directory: Directory, purpose: Row["purpose"], token: string) {
  const row = await tables(store)
    .selectFrom("session")
    .selectAll()
    .where("token_hash", "=", digestOf(token))
    .where("purpose", "=", purpose)
    .executeTakeFirst();
  const account = row && directory.accounts.get(row.account_id);
  return account && isValid(directory, account, row) ? { row, account } : undefined;
}

/** Starts a session for a user who has just proved who they are, records the sign-in, and returns the token. */
export const startSession = (caller: Caller, visit: Visit, means?: string) =>
  writeInstance({ ...caller, action: "Sign in" }, (tx) => {
    note(tx, `console from ${visit.address}${means ? `, ${means}` : ""}`);
    return insertToken(tx, "session", caller.account, visit);
  });

/** Ends a user's sessions and links. */
export async function dropSessions(tx: Transaction, { id }: Account): Promise<void> {
  await tables(tx).deleteFrom("session").where("account_id", "=", id).execute();
}

/** Starts a session that is not a sign-in: it replaces the one that a change of the password or the factor has ended. */
export const openSession = (tx: Transaction, changed: Account, visit: Visit) =>
  insertToken(tx, "session", changed, visit);

/** The account of a session, if the session is still valid. Using a session keeps it alive. */
export async function sessionAccount(store: Store, directory: Directory, token: string): Promise<Account | undefined> {
  const found = await findToken(store, directory, "session", token);
  if (!found) return undefined;
  const [{ row, account }, now] = [found, Date.now()];
  if (now - row.used_at > RENEWAL_STEP) {
    const longest = account.identity ? LONGEST_PROVIDER_SESSION : LONGEST_SESSION;
    const renewed = { used_at: now, expires_at: Math.min(now + IDLE_LIMIT, row.created_at + longest) };
    await bookkeep(store, (tx) =>
      tables(tx).updateTable("session").set(renewed).where("token_hash", "=", row.token_hash).execute(),
    ).catch(unlessUnwritable);
  }
  return account;
}

export async function signOut(caller: Caller, token: string): Promise<void> {
  await writeInstance(caller, (tx) =>
    tables(tx).deleteFrom("session").where("token_hash", "=", digestOf(token)).execute(),
  );
}

/** A part of the token's digest names a session, and is of no use for getting into it. */
const idOf = ({ token_hash }: Row) => token_hash.slice(0, 16);

async function sessionRows({ store, directory }: Actor, account: Account): Promise<Row[]> {
  const rows = await tables(store)
    .selectFrom("session")
    .selectAll()
    .where("account_id", "=", account.id)
    .where("purpose", "=", "session")
    .orderBy("created_at", "desc")
    .execute();
  return rows.filter((row) => isValid(directory, account, row));
}

/** Newest first. The one whose token is `ownToken` is marked. */
export async function listSessions(actor: Actor, account: Account, ownToken?: string): Promise<schema.UserSession[]> {
  return (await sessionRows(actor, account)).map((row) => ({
    id: idOf(row),
    started: formatSeconds(row.created_at),
    lastUsed: formatSeconds(row.used_at),
    address: row.address ?? undefined,
    userAgent: row.user_agent ?? undefined,
    isCurrent: ownToken === undefined ? undefined : row.token_hash === digestOf(ownToken),
  }));
}

/** Ends the session with that id, or else all except the one whose token is `ownToken`. */
export async function endSessions(actor: Actor, account: Account, id?: string, ownToken = ""): Promise<void> {
  const rows = await sessionRows(actor, account);
  const ending = rows.filter((row) => (id === undefined ? row.token_hash !== digestOf(ownToken) : idOf(row) === id));
  if (id !== undefined && ending.length === 0) throw notFound("no such session. It may have ended already.");
  await writeInstance(actor, async (tx) => {
    for (const { token_hash } of ending) {
      await tables(tx).deleteFrom("session").where("token_hash", "=", token_hash).execute();
    }
    note(tx, `${account.userName}, ${ending.length} of ${rows.length}`);
  });
}

export const issueLink = (store: Store, account: Account) => bookkeep(store, (tx) => insertToken(tx, "link", account));

export async function linkAccount(store: Store, directory: Directory, token: string): Promise<Account> {
  const found = await findToken(store, directory, "link", token);
  if (found) return found.account;
  throw invalid(
    "This link has been used or has expired. Sign in with your password. If you have none, restart the server to get a new link.",
  );
}
