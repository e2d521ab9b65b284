// Who is asking, and what they may do in one owner.
import type { Connection, Engine } from "../../db/engine.ts";
import { type Dialect, HIGHEST_LEVEL, type Role, roleCovers } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import type { Store } from "../storage/store.ts";
import type { Account, Directory, Membership, Owner } from "./directory.ts";

export interface Actor {
  store: Store;
  directory: Directory;
  /** Absent when the server acts by itself. */
  account?: Account;
  dialect: Dialect;
  /** What the audit trail calls this request or job. */
  action: string;
  requestId?: string;
}

export interface Caller extends Actor {
  account: Account;
}

export interface Scope extends Actor, Membership {
  owner: Owner;
  /** The organization whose private indicators are visible. */
  privateTo: number | "none" | "all";
  engine: Engine;
  db: Connection;
}

export interface CallerScope extends Scope {
  account: Account;
}

const FULL_ACCESS: Membership = { role: "admin", clearance: HIGHEST_LEVEL };

/** Undefined if the owner is out of the caller's reach. */
export function tryScope(caller: Caller, owner: Owner): CallerScope | undefined {
  const { store, directory, account, dialect, action, requestId } = caller;
  const membership = account.instanceAdmin ? FULL_ACCESS : account.memberships.get(owner.id);
  if (!membership) return undefined;
  const { role, clearance } = membership;
  const { engine } = store;
  const privateTo = account.organization.id;
  return {
    store,
    directory,
    account,
    dialect,
    action,
    requestId,
    role,
    clearance,
    owner,
    privateTo,
    engine,
    db: engine.reads,
  };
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

/** For the server's own upkeep, which sees everything. */
export function systemScope(store: Store, directory: Directory, owner: Owner, action: string): Scope {
  const { engine } = store;
  return {
    store,
    directory,
    dialect: "SVC",
    action,
    ...FULL_ACCESS,
    owner,
    privateTo: "all",
    engine,
    db: engine.reads,
  };
}

/** For what leaves the server: reports, TAXII, block lists and publications hold nothing private. */
export const outbound = <S extends Scope>(scope: S): S => ({ ...scope, privateTo: "none" });

/** For reads that may take long. Inside a write, reads stay in its transaction. */
export const scanning = <S extends Scope>(scope: S): S =>
  scope.db.isTransaction ? scope : { ...scope, db: scope.engine.scans };

export function requireRole({ role, owner }: Scope, needed: Role): void {
  if (roleCovers(role, needed)) return;
  throw new Refusal("roleTooLow", `This needs the role ${needed} in ${quote(owner.name)}; yours is ${role}.`);
}

export function requireInstanceAdmin({ account }: Actor): void {
  if (account && !account.instanceAdmin) throw new Refusal("roleTooLow", "This needs an instance administrator.");
}
