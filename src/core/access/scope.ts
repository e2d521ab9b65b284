// Who is asking, and what they may do in one owner. Only this file makes a scope or changes its rights.

import type { Connection } from "../../db/engine.ts";
import { HIGHEST_LEVEL, type Role, roleCovers } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { viaIdOf } from "../../values/via.ts";
import { type Connected, engineOf, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { Account, Directory, Membership, Owner } from "./directory.ts";

export interface Actor {
  readonly store: Store;
  readonly directory: Directory;
  /** Absent when the server acts by itself. */
  readonly account?: Account;
  /** What the audit trail calls this request or job. */
  readonly action: string;
  readonly requestId?: string;
  /** Runs first in the transaction of each of this actor's writes, and may refuse it. */
  readonly onWrite?: (db: Connection) => Promise<void>;
}

export interface Caller extends Actor {
  readonly account: Account;
}

export interface Rights extends Readonly<Membership> {
  /** The organization whose private indicators are visible. */
  readonly privateTo: number | "none" | "all";
}

export interface Scope extends Actor, Rights, Connected {
  readonly owner: Owner;
}

export interface CallerScope extends Scope {
  readonly account: Account;
}

const FULL_ACCESS: Membership = { role: "admin", clearance: HIGHEST_LEVEL };

function newScope<A extends Actor>(
  actor: A,
  owner: Owner,
  { role, clearance }: Membership,
  privateTo: Rights["privateTo"],
) {
  const { store, directory, account, action, requestId, onWrite } = actor;
  const engine = engineOf(store);
  const db = engine.reads;
  const scope = {
    store,
    directory,
    account,
    action,
    requestId,
    onWrite,
    role,
    clearance,
    owner,
    privateTo,
    engine,
    db,
  };
  return scope as unknown as Scope & Pick<A, "account">;
}

// With a spread, V8 gives each copy that gains a member a shape of its own, which slows all code that reads scopes.
const copy = <S extends Scope>(scope: S, changes: Partial<Rights & { action: string; db: Connection }>): S =>
  Object.assign({}, scope, changes);

/** Undefined if the owner is out of the caller's reach. */
export function tryScope(caller: Caller, owner: Owner): CallerScope | undefined {
  const { account } = caller;
  const membership = account.instanceAdmin ? FULL_ACCESS : account.memberships.get(owner.id);
  return membership && newScope(caller, owner, membership, account.organization.id);
}

/** The caller's scope in the owner with that name or id, or in their own organization. */
export function scopeIn(caller: Caller, wanted?: string | number): CallerScope {
  const { directory, account } = caller;
  const named = typeof wanted === "string" ? directory.ownerNamed(wanted) : undefined;
  const owner =
    wanted === undefined ? account.organization : typeof wanted === "number" ? directory.owners.get(wanted) : named;
  const scope = owner && tryScope(caller, owner);
  if (scope) return scope;
  // An owner that does not exist gets the same answer, or the refusal would reveal names.
  throw new Refusal(
    "ownerOutOfReach",
    `The owner ${quote(String(wanted))} does not exist, or you are not a member of it.`,
  );
}

/** One scope for each owner that the caller is a member of. */
export function memberScopes(caller: Caller): CallerScope[] {
  return [...caller.account.memberships.keys()].flatMap((id) => {
    const owner = caller.directory.owners.get(id);
    return (owner && tryScope(caller, owner)) ?? [];
  });
}

/** One scope for each owner that the caller can read. An instance administrator can read them all. */
export function readableScopes(caller: Caller): CallerScope[] {
  if (!caller.account.instanceAdmin) return memberScopes(caller);
  return [...caller.directory.owners.keys()].map((id) => scopeIn(caller, id));
}

/** For work that the server does by itself, and in which it sees everything. `action` says what that work is. */
export const systemScope = (store: Store, directory: Directory, owner: Owner, action: string): Scope =>
  newScope({ store, directory, action }, owner, FULL_ACCESS, "all");

/**
 * The server's scopes in the other owners that an organization can read. Each sees what the organization's best cleared
 * user sees there.
 */
export function scopesOfOrganization({ store, directory, action }: Actor, { id: organizationId }: Owner): Scope[] {
  const clearances = new Map<number, number>();
  for (const { organization, disabled, memberships } of directory.accounts.values()) {
    if (organization.id !== organizationId || disabled) continue;
    for (const [id, { clearance }] of memberships) clearances.set(id, Math.max(clearance, clearances.get(id) ?? 0));
  }
  clearances.delete(organizationId);
  return [...clearances].flatMap(([id, clearance]) => {
    const owner = directory.owners.get(id);
    return owner ? newScope({ store, directory, action }, owner, { role: "reader", clearance }, organizationId) : [];
  });
}

/**
 * The one way to see more than the caller may. The reason is for whoever reads the code: it says why the raised
 * rights are needed, and why nothing that they reveal reaches the caller.
 */
export const raiseRights = <S extends Scope>(scope: S, rights: Partial<Rights>, _reason: string): S =>
  copy(scope, rights);

/** The same scope with at most this clearance. */
export const lowerClearance = <S extends Scope>(scope: S, level: number): S =>
  copy(scope, { clearance: Math.min(scope.clearance, level) });

/** For what leaves the server: reports, TAXII, block lists and publications hold nothing private. */
export const outbound = <S extends Scope>(scope: S): S => copy(scope, { privateTo: "none" });

/** The id by which what the owner shares is known when it comes back. */
export const ownViaId = ({ directory, owner }: Scope) => viaIdOf(directory.installation.indicator_uuid, owner.id);

/** The same scope, under another name in the audit trail. */
export const actingTo = <S extends Scope>(scope: S, action: string): S => copy(scope, { action });

/** The same scope on another connection, such as a transaction's. */
export const onConnection = <S extends Scope>(scope: S, db: Connection): S => copy(scope, { db });

/** For reads that may take long. Inside a write, reads stay in its transaction. */
export function scanning<S extends Scope>(scope: S): S {
  const { db, engine } = unseal(scope);
  return db.isTransaction ? scope : onConnection(scope, engine.scans);
}

/** Reads one unchanging state of the owner, while writes go on. */
export const inSnapshot = <S extends Scope, T>(scope: S, work: (scope: S) => Promise<T>) =>
  unseal(scope).engine.snapshot((db) => work(onConnection(scope, db)));

export function requireRole({ role, owner }: Scope, needed: Role): void {
  if (roleCovers(role, needed)) return;
  throw new Refusal("roleTooLow", `This needs the role ${needed} in ${quote(owner.name)}; yours is ${role}.`);
}

export function requireInstanceAdmin({ account }: Actor): void {
  if (account && !account.instanceAdmin) throw new Refusal("roleTooLow", "This needs an instance administrator.");
}
