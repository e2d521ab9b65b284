// A request that carries an Idempotency-Key is carried out once, however often and to whichever node it is sent.
//
// Its receipt is inserted in the transaction of its first change. So a change and its receipt stand or fall together,
// and of two requests with one key only the first can commit. The answer is added afterwards.

import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyRequest } from "fastify";
import type { Connection } from "../../db/engine.ts";
import { roleCovers } from "../../values/access.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { DAY, MINUTE, SECOND } from "../../values/time.ts";
import type { Membership } from "../access/directory.ts";
import { type Caller, tryScope } from "../access/scope.ts";
import { engineOf } from "../storage/database.ts";
import { digestOf, Secrets } from "../storage/secrets.ts";
import type { Store } from "../storage/store.ts";
import { type BodyPrint, isSameBody, watchBody } from "./body.ts";
import { Answer } from "./returns.ts";

const KEPT_FOR = DAY;
const [LONGEST_WAIT, PAUSE] = [10 * SECOND, 100];

interface Outcome {
  /** The method, path and query. */
  target: string;
  body: BodyPrint;
  /** What the caller might see at the time. */
  rights: { instanceAdmin: boolean; memberships: [number, Membership][] };
  answer: Answer<object>;
}

/** The IETF's draft puts the key in double quotes, and most clients leave them out. */
function readKey(header: string | string[]): string {
  const key = String(header).replace(/^"(.*)"$/, "$1");
  if (/^[!-~]{1,255}$/.test(key)) return key;
  throw invalid("The Idempotency-Key header must be 1 to 255 ASCII characters without spaces, such as a UUID.");
}

/** The receipt for one key of one user. */
class Receipt {
  readonly #digest: string;
  /** An answer may hold a new password. To read it takes the request's key as well as the server's. */
  readonly #secrets: Secrets;
  isIssuedHere = false;

  constructor(
    readonly caller: Caller,
    readonly requestId: string,
    key: string,
  ) {
    this.#digest = digestOf(`${caller.account.id} ${key}`);
    this.#secrets = new Secrets(key);
  }

  /** Undefined unless another request has used the key. */
  findOther() {
    return engineOf(this.caller.store)
      .reads.selectFrom("receipt")
      .where("key_digest", "=", this.#digest)
      .where("request_id", "!=", this.requestId)
      .selectAll()
      .executeTakeFirst();
  }

  /** Runs in each transaction of the request, and ends it if another request has used the key. */
  async issue(db: Connection): Promise<void> {
    const request_id = this.requestId;
    const own = await db
      .insertInto("receipt")
      .values({ key_digest: this.#digest, request_id, created_at: Date.now(), sealed: null })
      .onConflict((conflict) =>
        conflict.column("key_digest").doUpdateSet({ request_id }).where("receipt.request_id", "=", request_id),
      )
      .returning("request_id")
      .executeTakeFirst();
    if (!own) throw new Refusal("conflict", "Another request with this Idempotency-Key is being carried out.");
    this.isIssuedHere = true;
  }

  /** Without an outcome, the key is free again. */
  async complete(outcome?: Outcome): Promise<void> {
    if (!this.isIssuedHere) return;
    const { store } = this.caller;
    const sealed = outcome && store.secrets.seal(this.#secrets.seal(JSON.stringify(outcome)));
    const own = { key_digest: this.#digest, request_id: this.requestId };
    await engineOf(store).transaction(async (db) => {
      if (sealed)
        await db
          .updateTable("receipt")
          .set({ sealed })
          .where((eb) => eb.and(own))
          .execute();
      else
        await db
          .deleteFrom("receipt")
          .where((eb) => eb.and(own))
          .execute();
    });
  }

  /** The outcome of an earlier request with this key. It waits a while for one that is still under way. */
  async earlierOutcome(): Promise<Outcome | undefined> {
    for (const deadline = Date.now() + LONGEST_WAIT; ; await sleep(PAUSE)) {
      const other = await this.findOther();
      if (!other) return undefined;
      if (other.sealed) return JSON.parse(this.#secrets.open(this.caller.store.secrets.open(other.sealed)));
      if (Date.now() > Math.min(deadline, other.created_at + MINUTE)) {
        throw new Refusal(
          "conflict",
          "This request has been received before, and has made its change, but there is no answer to repeat. It is still under way, or the server was stopped during it.",
        );
      }
    }
  }
}

const targetOf = ({ method, originalUrl }: FastifyRequest) => `${method} ${originalUrl}`;

function keepsRights(caller: Caller, { instanceAdmin, memberships }: Outcome["rights"]): boolean {
  if (instanceAdmin) return caller.account.instanceAdmin;
  return memberships.every(([ownerId, { role, clearance }]) => {
    const owner = caller.directory.owners.get(ownerId);
    const scope = owner && tryScope(caller, owner);
    return scope && roleCovers(scope.role, role) && scope.clearance >= clearance;
  });
}

async function repeat(caller: Caller, request: FastifyRequest, earlier: Outcome): Promise<Answer<object>> {
  if (earlier.target !== targetOf(request) || !(await isSameBody(request, earlier.body))) {
    throw new Refusal("keyReused", "This Idempotency-Key was used for another request. Give each request its own key.");
  }
  if (!keepsRights(caller, earlier.rights)) {
    throw new Refusal(
      "conflict",
      "This request has been carried out. Its answer is not repeated, because your rights have been lowered since.",
    );
  }
  const { status, body, headers } = earlier.answer;
  return new Answer(status, body, { ...headers, "idempotent-replayed": "true" });
}

async function withReceipt(receipt: Receipt, request: FastifyRequest, work: Work): Promise<Answer<object>> {
  const { caller } = receipt;
  const printOfBody = watchBody(request);
  const earlier = await receipt.earlierOutcome();
  if (earlier) return repeat(caller, request, earlier);
  let answer: Answer<object>;
  try {
    answer = await work({ ...caller, onWrite: (db) => receipt.issue(db) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await receipt.complete();
    // A twin of this request may have got in first, and be the very reason for the refusal.
    const twin = await receipt.earlierOutcome();
    if (twin) return repeat(caller, request, twin);
    throw error;
  }
  const { instanceAdmin, memberships } = caller.account;
  const rights = { instanceAdmin, memberships: [...memberships] };
  // A download changes nothing but the audit trail, so it may simply run again.
  const isDownload = answer.body instanceof Readable || Buffer.isBuffer(answer.body);
  await receipt
    .complete(isDownload ? undefined : { target: targetOf(request), body: printOfBody(), rights, answer })
    .catch((error) => request.log.error({ err: error }, "an answer could not be kept for a repeated request"));
  return answer;
}

type Work = (caller: Caller) => Promise<Answer<object>>;

/** Carries out a request, unless its Idempotency-Key shows that it has been, and then gives the answer that it had. */
export function atMostOnce(caller: Caller, request: FastifyRequest, work: Work): Promise<Answer<object>> {
  const header = request.headers["idempotency-key"];
  if (header === undefined || request.method === "GET") return work(caller);
  return withReceipt(new Receipt(caller, request.id, readKey(header)), request, work);
}

export async function dropOldReceipts(store: Store): Promise<void> {
  const before = Date.now() - KEPT_FOR;
  await engineOf(store).transaction((db) => db.deleteFrom("receipt").where("created_at", "<", before).execute());
}
