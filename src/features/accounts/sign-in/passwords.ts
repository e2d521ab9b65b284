// Signing in with a password, for TAXII and the console. A hash is slow on purpose, so they run one at a time.

import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Account, Actor } from "../../../core/access/index.ts";
import { note, writeInstance } from "../../../core/access/index.ts";
import type { Store } from "../../../core/storage/index.ts";
import { randomToken, verifyPassword } from "../../../core/storage/index.ts";
import { unlessUnwritable } from "../../../db/outage.ts";
import type { CredentialKind } from "../../../db/tables.ts";
import { FAILED_SIGN_IN } from "../../../values/access.ts";
import { fold } from "../../../values/text.ts";
import { HOUR, type Millis } from "../../../values/time.ts";
import { auditFailure, countFailure, type Visit } from "./failures.ts";
import { MAX_REMEMBERED, SignInThrottle } from "./throttle.ts";

export interface Attempt extends Visit {
  kind: Exclude<CredentialKind, "api">;
  userName: string;
  password: string;
  /** What the audit trail calls a wrong password, if this is not a sign-in. */
  failing?: string;
}

/** A refusal never says whether the user exists. With `retryAfter`, in seconds, the password was not looked at. */
export type SignInResult = { account: Account } | { account?: undefined; refusal: string; retryAfter?: number };

const WRONG = { refusal: "The user name or the password is wrong." };
const TOO_MANY = { refusal: "Too many sign-ins have failed. Try again in a few seconds.", retryAfter: 5 };
const MAX_WAITING_HASHES = 50;
const LONGEST_NAME = 256;

type PasswordCheck = "right" | "wrong" | "unchecked";

const whence = ({ kind, address }: Attempt) => `${kind} from ${address}`;

class SignIns {
  readonly #throttle = new SignInThrottle();
  readonly #digestKey = randomToken();
  /** When each accepted TAXII sign-in was last audited, by its digest. */
  readonly #accepted = new LRUCache<string, Millis>({ max: MAX_REMEMBERED });
  readonly #underWay = new Map<string, Promise<PasswordCheck>>();
  #lastHash: Promise<unknown> = Promise.resolve();
  #waitingHashes = 0;
  #hashDuration = 150;

  constructor(private readonly store: Store) {}

  async attempt(attempt: Attempt): Promise<SignInResult> {
    const { kind, userName, password, address, requestId } = attempt;
    const directory = await this.store.directory();
    const account = directory.accountNamed(userName);
    const hash = account?.disabled ? undefined : account?.secrets[kind];
    const actor: Actor = { store: this.store, directory, account, action: "Sign in", requestId };
    // The stored hash is part of it, so a password that was rotated or disabled matches nothing remembered.
    const digest = createHmac("sha256", this.#digestKey)
      .update(JSON.stringify([fold(userName), hash, password, address]))
      .digest("base64");
    const audited = this.#accepted.get(digest);
    if (audited !== undefined && account) {
      if (Date.now() - audited > HOUR) await this.#accept(actor, attempt, digest);
      return { account };
    }
    // A client that opens ten connections at once has made one attempt.
    const check = this.#underWay.get(digest) ?? this.#checkPassword(actor, attempt, hash, digest);
    this.#underWay.set(digest, check);
    const outcome = await check.finally(() => this.#underWay.delete(digest));
    if (outcome !== "unchecked") return outcome === "right" && account ? { account } : WRONG;
    countFailure(this.store, address);
    return TOO_MANY;
  }

  async #checkPassword(
    actor: Actor,
    attempt: Attempt,
    hash: string | undefined,
    digest: string,
  ): Promise<PasswordCheck> {
    const { address, password } = attempt;
    const name = fold(attempt.userName.slice(0, LONGEST_NAME));
    const wait = this.#throttle.admit(name, address, performance.now());
    if (wait === undefined) return "unchecked";
    await sleep(wait);
    if (this.#waitingHashes >= MAX_WAITING_HASHES) return "unchecked";
    // For an unknown user, wait as long as a hash takes but compute none, so that made-up names delay nobody else.
    const isRight = hash ? await this.#verify(password, hash) : await sleep(this.#hashDuration, false);
    if (isRight) {
      this.#throttle.forgive(name, address);
      await this.#accept(actor, attempt, digest);
    } else {
      // An unknown user name is not recorded, because it is often a password typed into the wrong field.
      const detail = whence(attempt) + (actor.account ? "" : ", under an unknown name");
      await auditFailure({ ...actor, action: attempt.failing ?? FAILED_SIGN_IN }, address, detail).catch(
        unlessUnwritable,
      );
    }
    return isRight ? "right" : "wrong";
  }

  #verify(password: string, hash: string): Promise<boolean> {
    const verify = async () => {
      const started = performance.now();
      try {
        return await verifyPassword(password, hash);
      } finally {
        this.#hashDuration = performance.now() - started;
        this.#waitingHashes--;
      }
    };
    this.#waitingHashes++;
    const verified = this.#lastHash.then(verify, verify);
    this.#lastHash = verified;
    return verified;
  }

  /** TAXII sends its password with every page. A console's password is only a step, and its session is what is audited. */
  async #accept(actor: Actor, attempt: Attempt, digest: string): Promise<void> {
    if (attempt.kind === "console") return;
    this.#accepted.set(digest, Date.now());
    await writeInstance(actor, async (tx) => note(tx, whence(attempt))).catch((error) => {
      // A full disk must not keep readers out. Their first request after there is room is audited instead.
      this.#accepted.set(digest, 0);
      unlessUnwritable(error);
    });
  }
}

const signInsByStore = new WeakMap<Store, SignIns>();

export function signIn(store: Store, attempt: Attempt): Promise<SignInResult> {
  const signIns = signInsByStore.get(store) ?? new SignIns(store);
  signInsByStore.set(store, signIns);
  return signIns.attempt(attempt);
}
