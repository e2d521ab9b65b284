// A user's second factor: adding it, checking a code against it, and taking it away.
import type { Account, Actor, AdminTx, Caller } from "../../../core/access/index.ts";
import { administer, note, writeDirectory, writeInstance } from "../../../core/access/index.ts";
import { bookkeep, digestOf, tables } from "../../../core/storage/index.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { MINUTE } from "../../../values/time.ts";
import { accountNamed } from "../users.ts";
import { judgeCode, newRecoveryCodes, stepOf } from "./codes.ts";
import { auditFailure, type Visit } from "./failures.ts";
import { SignInRefusal } from "./refusal.ts";
import { dropSessions, markOf, openSession } from "./sessions.ts";

const WRONG_CODE = "The code is wrong. Enter the one that your app shows now, and check the clock of its device.";

/** Uses up a one-time code or a recovery code, and says which it was. A wrong one is audited as `failing`. */
export async function spendCode(caller: Caller, typed: string, { address }: Visit, failing: string) {
  const { store, account } = caller;
  const [verdict, { next_try_at }] = await bookkeep(store, async (tx) => {
    const factor = tables(tx).updateTable("second_factor").where("account_id", "=", account.id);
    // This changes nothing, but locks the row, so that two nodes cannot both accept one code.
    const row = await factor.set({ account_id: account.id }).returningAll().executeTakeFirst();
    if (!row) throw invalid("Your second factor has just been removed. Sign in again.");
    const judged = judgeCode(store.secrets.open(row.secret), row, typed, Date.now());
    await factor.set(judged[1]).execute();
    return judged;
  });
  if (verdict === "code" || verdict === "recovery code") return verdict;
  if (verdict === "wait") {
    const wait = next_try_at - Date.now();
    const minutes = Math.max(1, Math.ceil(wait / MINUTE));
    throw new SignInRefusal(
      `Too many codes were wrong. Wait ${minutes === 1 ? "a minute" : `${minutes} minutes`}, or use a recovery code.`,
      Math.ceil(wait / 1000),
    );
  }
  await auditFailure({ ...caller, action: failing }, address, `console from ${address}, with a ${verdict} code`);
  throw new SignInRefusal(verdict === "used" ? "This code has been used. Wait for your app's next one." : WRONG_CODE);
}

/** Refuses if the password or the factor has changed since the caller proved who they are. */
export function requireUnchanged({ directory }: AdminTx, account: Account): void {
  const stored = directory.accounts.get(account.id);
  if (stored && markOf(stored) === markOf(account)) return;
  throw invalid("The password or the second factor was changed a moment ago. Sign in again.");
}

async function dropFactor(tx: AdminTx, account: Account): Promise<void> {
  await tables(tx).deleteFrom("second_factor").where("account_id", "=", account.id).execute();
  await dropSessions(tx, account);
}

/**
 * Adds or replaces the caller's factor, once a code has shown that their app has the secret. Their sessions end. A
 * caller who is signed in gives their `visit`, and gets a new one.
 */
export async function addSecondFactor(caller: Caller, secret: string, typed: string, visit?: Visit) {
  const { store, account } = caller;
  const last_step = stepOf(secret, typed, Date.now());
  if (last_step === undefined) throw new SignInRefusal(WRONG_CODE);
  const [{ codes, stored }, sealed] = [newRecoveryCodes(), store.secrets.seal(secret)];
  return writeDirectory({ ...caller, action: "Set up a second factor" }, async (tx) => {
    requireUnchanged(tx, account);
    await dropFactor(tx, account);
    await tables(tx)
      .insertInto("second_factor")
      .values({
        account_id: account.id,
        secret: sealed,
        last_step,
        failures: 0,
        next_try_at: 0,
        recovery_codes: stored,
      })
      .execute();
    const changed = { ...account, secondFactorMark: digestOf(sealed) };
    return { changed, token: visit && (await openSession(tx, changed, visit)), recoveryCodes: codes };
  });
}

/** The earlier codes stop working. */
export async function renewRecoveryCodes(caller: Caller): Promise<string[]> {
  const { codes, stored } = newRecoveryCodes();
  await writeInstance(caller, (tx) =>
    tables(tx)
      .updateTable("second_factor")
      .set({ recovery_codes: stored })
      .where("account_id", "=", caller.account.id)
      .execute(),
  );
  return codes;
}

export async function recoveryCodesLeft({ store, account }: Caller): Promise<number | undefined> {
  const factor = tables(store).selectFrom("second_factor").where("account_id", "=", account.id);
  const row = await factor.select("recovery_codes").executeTakeFirst();
  return row && JSON.parse(row.recovery_codes).length;
}

/** Returns the token of the caller's one remaining session. */
export const removeOwnSecondFactor = (caller: Caller, visit: Visit) =>
  writeDirectory(caller, async (tx) => {
    if (tx.directory.setting("secondFactorRequired")) {
      throw invalid("This installation requires a second factor, so you can replace yours but not remove it.");
    }
    requireUnchanged(tx, caller.account);
    await dropFactor(tx, caller.account);
    return openSession(tx, { ...caller.account, secondFactorMark: undefined }, visit);
  });

/** For a user who has lost both their app and their recovery codes. */
export const resetSecondFactor = (actor: Actor, userName: string) =>
  administer(actor, async (tx) => {
    const account = accountNamed(tx.directory, userName);
    if (!account.secondFactorMark) throw invalid(`${quote(account.userName)} has no second factor.`);
    await dropFactor(tx, account);
    note(tx, account.userName);
  });
