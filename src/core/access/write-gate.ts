// Every change goes through here. A write checks the role, takes the owner's lock, stamps what it changes, updates the
// counters and the audit trail, and commits.

import { sql } from "kysely";
import { insertRows, send, type Writer } from "../../db/rows.ts";
import { INSTANCE, type ItemRow, type Tables } from "../../db/tables.ts";
import type { Role } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { type Change, differences } from "../../values/terms/changes.ts";
import { shorten } from "../../values/text.ts";
import { type Millis, type Stamp, stampToMillis } from "../../values/time.ts";
import { CLOCK_TOLERANCE } from "../storage/clock.ts";
import { engineOf, seal, type Transaction, unseal } from "../storage/database.ts";
import { type Directory, loadDirectory } from "./directory.ts";
import { directoryChanges, directoryFacts } from "./directory-changes.ts";
import { type Actor, onConnection, requireInstanceAdmin, requireRole, type Scope } from "./scope.ts";

/** What one write has done so far. Only `item-writes.ts` stamps and counts items. */
export class Ledger {
  /** By type. */
  readonly #counters = new Map<string, Tables["counter"][]>();
  /** Who may read the write's audit row. The row is as hidden as the most hidden item that it is about. */
  readonly subject = { level: 0, private_to: 0 };
  readonly itemIds = new Set<number>();
  attributeId?: number;
  detail: string | null = null;
  /** What it changed outside the items. */
  readonly changes: Change[] = [];
  hasQueuedJob = false;
  lastStamp: Stamp;

  constructor(readonly firstStamp: Stamp) {
    this.lastStamp = firstStamp;
  }

  nextStamp(): Stamp {
    return ++this.lastStamp;
  }

  count({ owner_id, kind, type, level, private_to, active }: ItemRow, change: 1 | -1): void {
    const ofType = this.#counters.get(type) ?? [];
    for (const one of ofType) {
      if (one.kind !== kind || one.level !== level || one.private_to !== private_to || one.active !== active) continue;
      one.total += change;
      return;
    }
    this.#counters.set(type, [...ofType, { owner_id, kind, type, level, private_to, active, total: change }]);
  }

  get changedCounters(): Tables["counter"][] {
    return [...this.#counters.values()].flat().filter(({ total }) => total !== 0);
  }

  mention({ id, level, private_to }: ItemRow): void {
    const { subject } = this;
    this.itemIds.add(id);
    subject.level = Math.max(subject.level, level);
    subject.private_to ||= private_to;
  }
}

/** A scope inside a write. */
export type Tx = Scope & Transaction & { readonly now: Millis };

/** The same write as the core sees it. */
export type CoreTx = Tx & Writer & { ledger: Ledger };

export const inCore = <T extends Tx | AdminTx>(tx: T) => tx as T & Writer & { ledger: Ledger };

/** Adds a few words to the write's audit row. `level` is the clearance that a reader needs to see those words. */
export function note(tx: Tx | AdminTx, detail: string, level = 0): void {
  const { ledger } = inCore(tx);
  ledger.detail = shorten(detail, 500);
  ledger.subject.level = Math.max(ledger.subject.level, level);
}

/** Records the old and new values of something that is not an item. Leave its secrets out of both states. */
export function noteChanges(tx: Tx | AdminTx, of: string, before: object, after: object, level = 0): void {
  const { ledger } = inCore(tx);
  ledger.changes.push(...differences(of, before, after));
  ledger.subject.level = Math.max(ledger.subject.level, level);
}

/** Records that a secret was replaced, without either value. */
export function noteSecretChange(tx: Tx | AdminTx, of: string, field: string): void {
  inCore(tx).ledger.changes.push({ of, field });
}

const MAX_CHANGES = 100;

function changesText(changes: readonly Change[]): string | null {
  const cut = (_key: string, value: unknown) => (typeof value === "string" ? shorten(value, 1000) : value);
  return changes.length === 0 ? null : JSON.stringify(changes.slice(0, MAX_CHANGES), cut);
}

/**
 * Locks the row until the transaction ends. Its `last_write` becomes the later of its old value and the present, plus
 * `step`.
 */
async function advanceClock({ engine, db }: Writer, table: "owner" | "installation", id: number, step: 0 | 1) {
  const now = engine.clock();
  const { rows } = await sql<{ stamp: Stamp; clock: Stamp }>`
    update ${sql.id(table)} set last_write = (case when last_write > ${now} then last_write else ${now} end) + ${sql.lit(step)}
    where id = ${id} returning last_write as stamp, ${now} as clock`.execute(db);
  if (!rows[0]) throw new Refusal("ownerOutOfReach", "The owner no longer exists.");
  const { stamp, clock } = rows[0];
  // Stamps never go back, so they stay ahead of a clock that has stepped back. Dates must follow the clock.
  return { stamp, now: stampToMillis(stamp - clock > CLOCK_TOLERANCE * 1000 ? clock : stamp) };
}

async function audit(writer: Writer, actor: Actor, ownerId: number, ledger: Ledger, now: Millis) {
  const { firstStamp, subject, detail, itemIds, attributeId = null } = ledger;
  const [item_id = null, other_id = attributeId] = itemIds.size <= 2 ? itemIds : [];
  await insertRows(writer, "audit", [
    {
      ...subject,
      owner_id: ownerId,
      stamp: firstStamp,
      user_name: actor.account?.userName ?? "",
      action: actor.action,
      detail,
      changes: changesText(ledger.changes),
      item_id,
      other_id,
      item_count: itemIds.size,
      request_id: actor.requestId ?? null,
      dated_at: now === stampToMillis(firstStamp) ? null : now,
    },
  ]);
}

const ADD_TO_TOTAL = sql`(owner_id, kind, type, level, private_to, active) do update set total = counter.total + excluded.total`;

/**
 * Runs `work` under the owner's lock, and resolves once its changes are durable. The lock puts the
 * stamps of an owner in commit order, which is what lets a reader resume from one and miss nothing.
 * Given the transaction of another write, it becomes part of that one, so that both are done or neither.
 */
export async function coreWrite<S extends Scope, T>(
  scope: S,
  work: (tx: S & CoreTx) => Promise<T>,
  role: Role = "editor",
): Promise<T> {
  requireRole(scope, role);
  if ("ledger" in scope) return work(scope as S & CoreTx);
  const { engine, owner } = unseal(scope);
  const { result, ledger } = await engine.transaction(async (db) => {
    const { stamp, now } = await advanceClock({ engine, db }, "owner", owner.id, 1);
    const ledger = new Ledger(stamp);
    await scope.onWrite?.(db);
    const tx = Object.assign(onConnection(scope, db), { ledger, now }) as S & CoreTx;
    const result = await work(tx);
    await insertRows(tx, "counter", ledger.changedCounters, ADD_TO_TOTAL);
    if (ledger.lastStamp > ledger.firstStamp) {
      await send(tx, sql`update owner set last_write = ${ledger.lastStamp} where id = ${owner.id}`);
    }
    // A write that does not say what it was about may have been about anything that its writer can see, so its audit
    // row needs the writer's clearance.
    if (ledger.itemIds.size === 0 && !ledger.detail) ledger.subject.level = scope.clearance;
    await audit({ engine, db }, scope, owner.id, ledger, now);
    return { result, ledger };
  });
  if (ledger.hasQueuedJob) scope.store.events.emit("job");
  return result;
}

/** The same gate for features, whose transaction gives them no handle on the core's tables. */
export const write: <S extends Scope, T>(scope: S, work: (tx: S & Tx) => Promise<T>, role?: Role) => Promise<T> =
  coreWrite;

/**
 * A stamp that divides the owner's writes: all that were acknowledged are at or before it, and all others come after.
 */
export const safeMoment = (scope: Scope): Promise<Stamp> =>
  unseal(scope).engine.transaction(
    async (db) => (await advanceClock({ engine: unseal(scope).engine, db }, "owner", scope.owner.id, 0)).stamp,
  );

export type AdminTx = Actor & Transaction & { readonly now: Millis };

/** An audited write that belongs to no owner, such as a sign-in. The caller has checked who may do it. */
export function writeInstance<T>(actor: Actor, work: (tx: AdminTx) => Promise<T>): Promise<T> {
  const engine = engineOf(actor.store);
  return engine.transaction(async (db) => {
    const { stamp, now } = await advanceClock({ engine, db }, "installation", 1, 1);
    const ledger = new Ledger(stamp);
    await actor.onWrite?.(db);
    const result = await work(seal({ ...actor, engine, db, ledger, now }));
    await audit({ engine, db }, actor, INSTANCE, ledger, now);
    return result;
  });
}

/** Changes the directory. `tx.directory` is up to date as of the moment that the lock was taken. */
export function writeDirectory<T>(actor: Actor, work: (tx: AdminTx) => Promise<T>): Promise<T> {
  return writeInstance(actor, async (tx) => {
    const { revision } = await unseal(tx)
      .db.updateTable("installation")
      .set((eb) => ({ revision: eb("revision", "+", 1) }))
      .returning("revision")
      .executeTakeFirstOrThrow();
    const isCurrent = actor.directory.installation.revision === revision - 1;
    const directory: Directory = isCurrent ? actor.directory : await loadDirectory(unseal(tx).db, actor.store.secrets);
    const { db, ledger } = inCore(tx);
    const before = await directoryFacts(db);
    const result = await work(seal({ ...unseal(tx), directory }));
    ledger.changes.push(...directoryChanges(before, await directoryFacts(db)).slice(0, MAX_CHANGES));
    return result;
  });
}

/** Changes the directory as an instance administrator. */
export function administer<T>(actor: Actor, work: (tx: AdminTx) => Promise<T>): Promise<T> {
  requireInstanceAdmin(actor);
  return writeDirectory(actor, work);
}
