// Traffic is personal data. It belongs to one organization, and only its editors with red clearance may know of it.
import { HIGHEST_LEVEL, roleCovers } from "../../values/access.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { parseDuration } from "../../values/time.ts";
import type { Owner } from "../access/directory.ts";
import { type Actor, onConnection, type Scope, systemScope, tryScope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

declare class MaySeeTraffic {
  private readonly maySeeTraffic: never;
}

/** A scope in an organization whose traffic it may see. All that reads or changes the memory takes one. */
export type Network = Scope & MaySeeTraffic;

/** The organization whose network is meant by a call in this scope. In a community, that is the caller's own. */
export const networkOwner = ({ owner, account }: Scope): Owner =>
  owner.type === "Organization" ? owner : (account?.organization ?? owner);

function organizationWith({ directory }: Actor, id: number | undefined): Owner | undefined {
  const owner = directory.owners.get(id ?? 0);
  return owner?.type === "Organization" ? owner : undefined;
}

/**
 * The server's own view of an organization's traffic. The reason is for whoever reads the code, as that of `raiseRights`
 * is. Inside a snapshot it stays on the snapshot's connection.
 */
export function serversNetwork(from: Scope, ownerId: number | undefined, _reason: string): Network | undefined {
  const [{ store, directory, action, db }, owner] = [unseal(from), organizationWith(from, ownerId)];
  return owner && (onConnection(systemScope(store, directory, owner, action), db) as Network);
}

/** Undefined if the actor may not see that organization's traffic. The server itself may. */
export function tryNetwork(actor: Actor, ownerId: number | undefined): Network | undefined {
  const [{ store, directory, account, action }, owner] = [actor, organizationWith(actor, ownerId)];
  if (!owner) return undefined;
  const scope = account ? tryScope({ ...actor, account }, owner) : systemScope(store, directory, owner, action);
  return scope && roleCovers(scope.role, "editor") && scope.clearance === HIGHEST_LEVEL
    ? (scope as Network)
    : undefined;
}

export function requireNetwork(actor: Actor, owner: Owner): Network {
  if (owner.type !== "Organization") {
    throw invalid(`${quote(owner.name)} is a community. Only an organization has a memory of traffic.`);
  }
  const network = tryNetwork(actor, owner.id);
  if (network) return network;
  const needs = `the role editor and red clearance in ${quote(owner.name)}`;
  throw new Refusal("roleTooLow", `Traffic is personal data, so this needs ${needs}.`);
}

/** In seconds. What was last seen before this is left out of every answer, even if upkeep has not yet removed it. */
export function rememberedSince({ directory }: Actor): number {
  const retention = parseDuration(directory.setting("trafficRetention"));
  return retention === undefined ? 0 : Math.floor((Date.now() - retention) / 1000);
}
