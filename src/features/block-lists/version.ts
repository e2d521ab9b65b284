// Tells whether a list may have changed, without building it.
import { createHash } from "node:crypto";
import { sql } from "kysely";
import { lastWrite, scanning, visible, visibleCounters } from "../../core/access/index.ts";
import { Memory } from "../../core/storage/index.ts";
import type { Stamp } from "../../values/time.ts";
import type { Rules } from "./rules.ts";

export interface Version {
  /** The same on every node, and different after any change that could alter the list. */
  tag: string;
  /** Only ever rises. */
  serial: number;
}

const typeNames = ({ types }: Rules) => types.map(({ name }) => name);

/** The last stamp after `after` on an indicator of the list's types that the list can see, or could. */
async function lastStamp(rules: Rules, table: "item" | "tombstone", after: Stamp): Promise<Stamp> {
  const row = await scanning(rules.scope)
    .db.selectFrom(table)
    .where(visible(rules.scope, table))
    .where("changed_at", ">", after)
    // The concatenation keeps the planner off the index by type, which would have to sort.
    .where(sql`type || ''`, "in", typeNames(rules))
    .select("changed_at")
    .orderBy("changed_at", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.changed_at ?? 0;
}

const lastChanges = new Memory<{ checkedUpTo: Stamp; stamp: Stamp }>();

/** Remembers how far it has looked, so that writes of other types are walked past only once. */
async function lastChange(rules: Rules): Promise<Stamp> {
  const { store, owner, clearance } = rules.scope;
  const key = JSON.stringify([owner.id, clearance, typeNames(rules)]);
  const known = lastChanges.get(store, key) ?? { checkedUpTo: 0, stamp: 0 };
  const now = await lastWrite(rules.scope);
  if (now <= known.checkedUpTo || rules.types.length === 0) return known.stamp;
  // Items first: one that is deleted in between is then found among the tombstones.
  const changed = await lastStamp(rules, "item", known.checkedUpTo);
  const deleted = await lastStamp(rules, "tombstone", Math.max(changed, known.checkedUpTo));
  const stamp = Math.max(known.stamp, changed, deleted);
  lastChanges.set(store, key, { checkedUpTo: now, stamp });
  return stamp;
}

export async function versionOf(rules: Rules): Promise<Version> {
  const { list, scope, warnings } = rules;
  const { exclusions, installation } = scope.directory;
  const stamp = await lastChange(rules);
  // The total still shows a deletion whose tombstone has been pruned.
  const counters = await visibleCounters(scope).where("kind", "=", "indicator").select(["type", "total"]).execute();
  const total = counters.reduce((sum, row) => sum + (typeNames(rules).includes(row.type) ? row.total : 0), 0);
  const state = [
    [list.id, list.level, list.filters, list.tags, list.max, rules.format, typeNames(rules), rules.tagIds],
    [stamp, total],
    // Ids rise, so these two tell any two sets of exclusions apart.
    [exclusions.all.length, exclusions.all.at(-1)?.id],
    warnings.lists.map(({ version }) => version).sort(),
    rules.geography,
  ];
  return {
    tag: createHash("sha256").update(JSON.stringify(state)).digest("base64url").slice(0, 27),
    // In tenths of a second, plus a step for each change to warning lists or exclusions.
    serial: Math.floor(Math.max(stamp / 1000, list.changed_at) / 100) + installation.revision,
  };
}
