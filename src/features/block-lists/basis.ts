// What a list's members depend on, apart from the items. When any of it changes, the list is worked out anew.
import type { ListStateRow } from "../../db/tables.ts";
import { digestOfJson } from "../../values/digest.ts";
import type { Exclusions } from "../../values/indicators/exclusions.ts";
import { MINUTE } from "../../values/time.ts";
import type { Cause } from "./rules/reasons.ts";
import type { Rules } from "./rules/rules.ts";

const PARTS = ["settings", "exclusions", "warnings", "geography"] as const;

/** A digest of each part. It is the same on every node. */
export type Basis = Record<(typeof PARTS)[number], string>;

/** How old the members may be if a filter, such as `lastSeen>-30d`, can change its answer without a write. */
const TIMED_FILTER_LIFE = 5 * MINUTE;

const exclusionDigests = new WeakMap<Exclusions, string>();

export function basisOf({ list, types, exclusions, warnings, geography }: Rules): Basis {
  const { level, filters, tags, format, max, carve, ignoreWarnings, allowed, holdAbove, holdFor, approved } = list;
  const ofExclusions =
    exclusionDigests.get(exclusions) ?? digestOfJson(exclusions.all.map(({ id, subdomains }) => [id, subdomains]));
  exclusionDigests.set(exclusions, ofExclusions);
  return {
    settings: digestOfJson([
      types.map(({ name }) => name),
      level,
      filters,
      tags,
      format,
      max,
      carve,
      ignoreWarnings,
      allowed,
      ...(holdAbove === false ? [] : [holdAbove, holdFor, approved]),
    ]),
    exclusions: ofExclusions,
    warnings: digestOfJson(warnings.lists.map(({ version }) => version).sort()),
    geography: digestOfJson(geography ?? null),
  };
}

/** Why the list must now be worked out from the start, if it must. */
export function causeOfRework(rules: Rules, state: ListStateRow | undefined): Cause | undefined {
  if (!state) return "first";
  const [before, now] = [JSON.parse(state.basis) as Basis, basisOf(rules)];
  const changed = PARTS.find((part) => before[part] !== now[part]);
  // Two nodes may have different geography files, and must not undo each other's half-done work for ever.
  if (changed) return changed === "geography" && !state.settled ? undefined : changed;
  const isTimed = rules.filters.some(({ changesWithTime }) => changesWithTime);
  return isTimed && state.settled && Math.abs(Date.now() - state.reworked_at) > TIMED_FILTER_LIFE ? "time" : undefined;
}
