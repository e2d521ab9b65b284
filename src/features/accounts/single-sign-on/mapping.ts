// What a provider's groups give. These rules are pure.
import type { Owner } from "../../../core/access/index.ts";
import { type Role, roleCovers } from "../../../values/access.ts";
import type { Access } from "../access.ts";

/** A mapping with no owner makes the group's members instance administrators. */
export interface Mapping {
  group: string;
  owner?: Owner;
  role: Role;
  clearance: number;
}

/**
 * In each owner, the highest role and the highest clearance that any of the groups gives. A user stays in their
 * `present` organization while a group gives it, and otherwise belongs to the first that one does. Every user needs an
 * organization, so without one there is no access.
 */
export function accessFor(
  mappings: readonly Mapping[],
  groups: readonly string[],
  present?: Owner,
): Access | undefined {
  const held = new Set(groups);
  const matching = mappings.filter(({ group }) => held.has(group));
  const organizations = matching.flatMap(({ owner }) => (owner?.type === "Organization" ? owner : []));
  const organization = organizations.find(({ id }) => id === present?.id) ?? organizations[0];
  if (!organization) return undefined;
  const memberships: Access["memberships"] = new Map();
  for (const { owner, role, clearance } of matching) {
    if (!owner) continue;
    const before = memberships.get(owner.id) ?? { role, clearance };
    memberships.set(owner.id, {
      role: roleCovers(before.role, role) ? before.role : role,
      clearance: Math.max(before.clearance, clearance),
    });
  }
  return { organization, memberships, instanceAdmin: matching.some(({ owner }) => !owner) };
}

export const noAccess = ({ organization }: Access): Access => ({
  organization,
  instanceAdmin: false,
  memberships: new Map(),
});

/** What is left of `present` within `allowed`. Nothing is gained, since the user may have left a group meanwhile. */
export function narrowed(present: Access, allowed?: Access): Access {
  const memberships: Access["memberships"] = new Map();
  for (const [id, { role, clearance }] of present.memberships) {
    const most = allowed?.memberships.get(id);
    if (!most) continue;
    memberships.set(id, {
      role: roleCovers(most.role, role) ? role : most.role,
      clearance: Math.min(clearance, most.clearance),
    });
  }
  const { organization } = present;
  if (!allowed || !memberships.has(organization.id)) return noAccess(present);
  return { organization, memberships, instanceAdmin: present.instanceAdmin && allowed.instanceAdmin };
}

/**
 * The groups that a claim names, or undefined if there is no such claim. A name with dots is first tried whole, as
 * Auth0's claims are URLs, and then as a path, as in Keycloak's `realm_access.roles`.
 */
export function groupsIn(claims: Record<string, unknown>, name: string): string[] | undefined {
  const step = (holder: unknown, key: string) => (Object.hasOwn(Object(holder), key) ? Object(holder)[key] : undefined);
  const value = step(claims, name) ?? name.split(".").reduce<unknown>(step, claims);
  if (value === undefined || value === null) return undefined;
  return [value].flat().filter((group) => typeof group === "string");
}
