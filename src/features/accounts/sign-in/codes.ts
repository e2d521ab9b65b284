// The rules of one-time codes (RFC 6238) and recovery codes.
import { Secret, TOTP } from "otpauth";
import { digestOf } from "../../../core/storage/index.ts";
import type { Tables } from "../../../db/tables.ts";
import { HOUR, type Millis, SECOND } from "../../../values/time.ts";

export type FactorState = Omit<Tables["second_factor"], "account_id" | "secret">;
export type CodeVerdict = "code" | "recovery code" | "wrong" | "used" | "wait";

const RECOVERY_CODES = 10;
const FREE_FAILURES = 5;
const FIRST_PAUSE = 30 * SECOND;

export const newSecret = () => new Secret({ size: 20 }).base32;

/** What an authenticator app reads from the QR code. The host tells two installations apart in the app. */
export const setupUri = (secret: string, userName: string, host: string) =>
  new TOTP({ issuer: "threatkeep", label: `${userName}@${host}`.replaceAll(":", " "), secret }).toString();

/** Apps show a code with a space in it, and recovery codes have hyphens. */
const tidy = (typed: string) => typed.replace(/[\s-]/g, "").toLowerCase();

/** The time step that a code belongs to. A clock may be one step off. */
export function stepOf(secret: string, typed: string, timestamp: Millis): number | undefined {
  const token = tidy(typed);
  if (!/^\d{6}$/.test(token)) return undefined;
  const totp = new TOTP({ secret });
  const offset = totp.validate({ token, timestamp, window: 1 });
  return offset === null ? undefined : totp.counter({ timestamp }) + offset;
}

/** Each has 80 random bits, which is too many to guess, or to find from its digest. */
export function newRecoveryCodes(): { codes: string[]; stored: string } {
  const plain = Array.from({ length: RECOVERY_CODES }, () => new Secret({ size: 10 }).base32.toLowerCase());
  return { codes: plain.map((code) => code.replace(/.{4}(?!$)/g, "$&-")), stored: JSON.stringify(plain.map(digestOf)) };
}

/** There are only a million codes, so the pause after a wrong one doubles until it is an hour. */
const pauseAfter = (failures: number) =>
  failures < FREE_FAILURES ? 0 : Math.min(HOUR, FIRST_PAUSE * 2 ** (failures - FREE_FAILURES));

/** What a typed code is, and the factor's state afterwards. */
export function judgeCode(secret: string, state: FactorState, typed: string, now: Millis): [CodeVerdict, FactorState] {
  const accepted = { ...state, failures: 0, next_try_at: 0 };
  const digests: string[] = JSON.parse(state.recovery_codes);
  const left = digests.filter((digest) => digest !== digestOf(tidy(typed)));
  // A recovery code needs no pause, so somebody who has only the password cannot lock its user out.
  if (left.length < digests.length) return ["recovery code", { ...accepted, recovery_codes: JSON.stringify(left) }];
  if (now < state.next_try_at) return ["wait", state];
  const step = stepOf(secret, typed, now);
  if (step !== undefined) return step > state.last_step ? ["code", { ...accepted, last_step: step }] : ["used", state];
  const failures = state.failures + 1;
  return ["wrong", { ...state, failures, next_try_at: now + pauseAfter(failures) }];
}
