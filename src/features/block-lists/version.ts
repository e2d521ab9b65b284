// Tells whether a list may have changed, without building it.

import { createHash } from "node:crypto";
import { lastWrite } from "../../core/access/index.ts";
import { indicatorTotals, lastChangeAfter } from "../../core/query/index.ts";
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

const lastChanges = new Memory<{ checkedUpTo: Stamp; stamp: Stamp }>();

/** Remembers how far it has looked, so that writes of other types are walked past only once. */
async function lastChange(rules: Rules): Promise<Stamp> {
  const { store, owner, clearance } = rules.scope;
  const key = JSON.stringify([owner.id, clearance, typeNames(rules)]);
  const known = lastChanges.get(store, key) ?? { checkedUpTo: 0, stamp: 0 };
  const now = await lastWrite(rules.scope);
  if (now <= known.checkedUpTo || rules.types.length === 0) return known.stamp;
  const stamp = Math.max(known.stamp, await lastChangeAfter(rules.scope, typeNames(rules), known.checkedUpTo));
  lastChanges.set(store, key, { checkedUpTo: now, stamp });
  return stamp;
}

export async function versionOf(rules: Rules): Promise<Version> {
  const { list, scope, warnings } = rules;
  const { exclusions, installation } = scope.directory;
  const stamp = await lastChange(rules);
  // The total still shows a deletion whose tombstone has been pruned.
  const totals = await indicatorTotals(scope);
  const total = typeNames(rules).reduce((sum, type) => sum + (totals.get(type) ?? 0), 0);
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
