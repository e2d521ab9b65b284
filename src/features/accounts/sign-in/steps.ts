// The steps from a password to a console session. Every way in that starts with a password ends in `afterPassword`.
import { type Account, type Caller, writeDirectory } from "../../../core/access/index.ts";
import { hashPassword, type Store } from "../../../core/storage/index.ts";
import { FAILED_SIGN_IN } from "../../../values/access.ts";
import { invalid } from "../../../values/errors.ts";
import { FIRST_ADMINISTRATOR } from "../install.ts";
import type { SecondStep } from "../schema.ts";
import { saveCredential } from "../users.ts";
import { newSecret, setupUri } from "./codes.ts";
import type { Visit } from "./failures.ts";
import { signIn } from "./passwords.ts";
import { SignInRefusal } from "./refusal.ts";
import { addSecondFactor, requireUnchanged, spendCode } from "./second-factor.ts";
import { dropSessions, issueLink, lacksRequiredFactor, markOf, openSession, startSession } from "./sessions.ts";
import { ticketsFor } from "./tickets.ts";

/** A session's token, or else the step that is still to be taken. */
export interface Progress {
  token?: string;
  secondStep?: SecondStep;
  recoveryCodes?: string[];
}

/** `host` is the name by which the user knows this server. */
export type ConsoleVisit = Visit & { host: string };

/** It shows that the password was right. With a `secret`, the next code sets that up as the second factor. */
const tickets = ticketsFor<{ accountId: number; mark: string; secret?: string; isSignedIn?: boolean }>("second step");

export function setupStep({ store, account }: Caller, { host }: ConsoleVisit, isSignedIn: boolean): SecondStep {
  const secret = newSecret();
  return {
    ticket: tickets.issue(store, { accountId: account.id, mark: markOf(account), secret, isSignedIn }),
    setup: { secret, uri: setupUri(secret, account.userName, host) },
  };
}

async function afterPassword(caller: Caller, visit: ConsoleVisit): Promise<Progress> {
  const { store, directory, account } = caller;
  if (lacksRequiredFactor(directory, account)) return { secondStep: setupStep(caller, visit, false) };
  if (!account.secondFactorMark) return { token: await startSession(caller, visit) };
  return { secondStep: { ticket: tickets.issue(store, { accountId: account.id, mark: markOf(account) }) } };
}

async function callerFor(store: Store, account: Account, { requestId }: Visit): Promise<Caller> {
  return { store, directory: await store.directory(), account, action: "Sign in", requestId };
}

export async function signInWithPassword(store: Store, userName: string, password: string, visit: ConsoleVisit) {
  const result = await signIn(store, { kind: "console", userName, password, ...visit });
  if (!result.account) throw new SignInRefusal(result.refusal, result.retryAfter);
  return afterPassword(await callerFor(store, result.account, visit), visit);
}

export async function takeSecondStep(store: Store, ticket: string, code: string, visit: Visit): Promise<Progress> {
  const { accountId = 0, mark, secret, isSignedIn } = tickets.read(store, ticket) ?? {};
  const account = (await store.directory()).accounts.get(accountId);
  if (!account || account.disabled || markOf(account) !== mark) {
    throw new SignInRefusal("This took too long, or your account has changed. Start again with your password.");
  }
  const caller = await callerFor(store, account, visit);
  if (secret === undefined) {
    const means = await spendCode(caller, code, visit, FAILED_SIGN_IN);
    return { token: await startSession(caller, visit, `with a ${means}`) };
  }
  const { changed, token, recoveryCodes } = await addSecondFactor(caller, secret, code, isSignedIn ? visit : undefined);
  return { recoveryCodes, token: token ?? (await startSession({ ...caller, account: changed }, visit, "with a code")) };
}

const FAILED_CONFIRMATION = "Fail to confirm a change to own account";

/** A session is not enough for changing how its user signs in, since a screen may have been left unlocked. */
export async function confirmPassword({ store, account }: Caller, password: string, visit: Visit): Promise<void> {
  if (account.identity) throw invalid("You sign in through an identity provider. Manage your password there.");
  const { userName } = account;
  const result = await signIn(store, { kind: "console", userName, password, ...visit, failing: FAILED_CONFIRMATION });
  if (result.account) return;
  throw new SignInRefusal(result.retryAfter ? result.refusal : "The current password is wrong.", result.retryAfter);
}

export async function confirmBothFactors(caller: Caller, password: string, code: string | undefined, visit: Visit) {
  await confirmPassword(caller, password, visit);
  if (!caller.account.secondFactorMark) return;
  if (code === undefined) throw invalid("code is required: a one-time code or a recovery code.");
  await spendCode(caller, code, visit, FAILED_CONFIRMATION);
}

async function savePassword(caller: Caller, password: string, visit?: Visit) {
  const { account } = caller;
  const stored = await hashPassword(password);
  const changed = { ...account, secrets: { ...account.secrets, console: stored } };
  return writeDirectory(caller, async (tx) => {
    // Of two requests that carry the same link, only the first may win.
    requireUnchanged(tx, account);
    await saveCredential(tx, account.id, { kind: "console", stored });
    await dropSessions(tx, account);
    return { changed, token: visit && (await openSession(tx, changed, visit)) };
  });
}

/** The caller's other sessions end. */
export async function changeOwnPassword(caller: Caller, password: string, visit: Visit): Promise<Progress> {
  return { token: (await savePassword(caller, password, visit)).token };
}

/** The link stands in for the password, and not for the second factor. */
export async function setFirstPassword(caller: Caller, password: string, visit: ConsoleVisit): Promise<Progress> {
  return afterPassword({ ...caller, account: (await savePassword(caller, password)).changed }, visit);
}

/** The token of a link that sets the first administrator's password, for as long as they have none. */
export async function issueFirstLink(store: Store): Promise<string | undefined> {
  const account = (await store.directory()).accountNamed(FIRST_ADMINISTRATOR);
  if (!account?.instanceAdmin || account.disabled || account.identity || account.secrets.console) return undefined;
  return issueLink(store, account);
}
