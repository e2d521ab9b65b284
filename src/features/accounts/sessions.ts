import type { Account, Caller, Directory } from "../../core/access/index.ts";
import { writeDirectory, writeInstance } from "../../core/access/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { bookkeep, digestOf, hashPassword, randomToken, type Transaction, tables } from "../../core/storage/index.ts";
import type { Tables } from "../../db/tables.ts";
import { invalid } from "../../values/errors.ts";
import { DAY, HOUR, MINUTE } from "../../values/time.ts";
import { FIRST_ADMINISTRATOR } from "./install.ts";
import { saveCredential } from "./users.ts";

type Purpose = Tables["session"]["purpose"];

const IDLE_LIMIT = 12 * HOUR;
export const LONGEST_SESSION = 7 * DAY;
const LINK_LIFE = 7 * DAY;
/** A session is extended only in steps of this size, so that most requests need not write to the database. */
const RENEWAL_STEP = 10 * MINUTE;

/** Ties a token to the password that it was issued under, so that a new password makes it invalid. */
const markOf = (passwordHash = "") => digestOf(passwordHash);

async function insertToken(tx: Transaction, purpose: Purpose, account_id: number, passwordHash?: string) {
  const [token, now] = [randomToken(), Date.now()];
  await tables(tx).deleteFrom("session").where("expires_at", "<=", now).execute();
  await tables(tx)
    .insertInto("session")
    .values({
      token_hash: digestOf(token),
      purpose,
      account_id,
      password_mark: markOf(passwordHash),
      created_at: now,
      expires_at: now + (purpose === "link" ? LINK_LIFE : IDLE_LIMIT),
    })
    .execute();
  return token;
}

async function findToken(store: Store, directory: Directory, purpose: Purpose, token: string) {
  const row = await tables(store)
    .selectFrom("session")
    .selectAll()
    .where("token_hash", "=", digestOf(token))
    .where("purpose", "=", purpose)
    .where("expires_at", ">", Date.now())
    .executeTakeFirst();
  const account = row && directory.accounts.get(row.account_id);
  const isValid = account && !account.disabled && row.password_mark === markOf(account.secrets.console);
  return isValid ? { row, account } : undefined;
}

/** Starts a session for an account whose password has just been checked, and returns its token. */
export const startSession = (store: Store, account: Account) =>
  bookkeep(store, (tx) => insertToken(tx, "session", account.id, account.secrets.console));

/** The account of a session, if the session is still valid. Using a session keeps it alive. */
export async function sessionAccount(store: Store, directory: Directory, token: string): Promise<Account | undefined> {
  const found = await findToken(store, directory, "session", token);
  if (!found) return undefined;
  const { token_hash, created_at, expires_at } = found.row;
  const renewed = Math.min(Date.now() + IDLE_LIMIT, created_at + LONGEST_SESSION);
  if (renewed - expires_at > RENEWAL_STEP) {
    await bookkeep(store, (tx) =>
      tables(tx).updateTable("session").set({ expires_at: renewed }).where("token_hash", "=", token_hash).execute(),
    );
  }
  return found.account;
}

export async function endSession(caller: Caller, token: string): Promise<void> {
  await writeInstance(caller, (tx) =>
    tables(tx).deleteFrom("session").where("token_hash", "=", digestOf(token)).execute(),
  );
}

/** The token of a link that sets the first administrator's password, for as long as they have none. */
export async function issueFirstLink(store: Store): Promise<string | undefined> {
  const account = (await store.directory()).accountNamed(FIRST_ADMINISTRATOR);
  if (!account?.instanceAdmin || account.disabled || account.secrets.console) return undefined;
  return bookkeep(store, (tx) => insertToken(tx, "link", account.id));
}

export async function linkAccount(store: Store, directory: Directory, token: string): Promise<Account> {
  const found = await findToken(store, directory, "link", token);
  if (found) return found.account;
  throw invalid(
    "This link has been used or has expired. Sign in with your password. If you have none, restart the server to get a new link.",
  );
}

/** Sets the caller's password, ends their sessions and links, and returns the token of a new session. */
export async function setOwnPassword(caller: Caller, password: string): Promise<string> {
  const { id, secrets } = caller.account;
  const stored = await hashPassword(password);
  return writeDirectory(caller, async (tx) => {
    // Of two requests that carry the same link, only the first may win.
    if (tx.directory.accounts.get(id)?.secrets.console !== secrets.console) {
      throw invalid("The password was changed a moment ago. Sign in again.");
    }
    await saveCredential(tx, id, { kind: "console", stored });
    await tables(tx).deleteFrom("session").where("account_id", "=", id).execute();
    return insertToken(tx, "session", id, stored);
  });
}
