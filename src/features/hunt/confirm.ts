// Says which indicators a hunt's candidates really match. It is a lookup, with the filters and the safeguards applied.
import type { CallerScope, Scope } from "../../core/access/index.ts";
import { sourceNamesOf } from "../../core/claims/index.ts";
import { idsPassing } from "../../core/query/index.ts";
import { Cidr } from "../../values/indicators/indicator-types.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import { groupBy } from "../../values/items.ts";
import type { ConfirmedMatch } from "../../values/scanning/hits.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { type LookupResult, lookUp, type Match } from "../lookup/index.ts";
import { currentWarnings, type Warnings } from "../warning-lists/index.ts";
import { HUNTED_TYPES } from "./keys.ts";

export interface ConfirmOptions {
  filters?: readonly string[];
  includeInactive?: boolean;
}

/** Both the value and the indicator must be clear. A block that only overlaps what is known good still counts elsewhere. */
function suppressionOf(
  { directory }: Scope,
  warnings: Warnings,
  asked: LookupResult,
  { item }: Match,
): ConfirmedMatch["suppressed"] {
  if (item.verdict !== null) return "verdict";
  const type = directory.types.find(item.type);
  const stored = type && type !== Cidr ? { type, value: valueFrom(type, partsOf(type, item.name)) } : undefined;
  if ([asked.recognised, stored].some((one) => one && directory.exclusions.find(one.type, one.value)))
    return "excluded";
  const isWarned =
    asked.warnings.length > 0 || (stored && warnings.about(checkedValueOf(stored.type, stored.value)).length > 0);
  return isWarned ? "warningList" : undefined;
}

/** The matches of each value, a slice at a time. */
export async function confirmations(
  caller: CallerScope,
  scopes: readonly Scope[],
  values: readonly string[],
  { filters = [], includeInactive }: ConfirmOptions,
): Promise<AsyncIterable<ConfirmedMatch[][]>> {
  await idsPassing(caller, [], { filters });
  const warnings = await currentWarnings(caller);
  const { slices } = await lookUp(caller, scopes, values, includeInactive);

  /** By id, the sources of those indicators that pass the filters. */
  async function sourcesOfWanted(matches: readonly Match[]): Promise<Map<number, string[]>> {
    const wanted = new Map<number, string[]>();
    const byOwner = groupBy(
      matches.filter(({ item }) => HUNTED_TYPES.includes(item.type)),
      ({ owner }) => owner.id,
    );
    for (const scope of scopes) {
      const items = byOwner.get(scope.owner.id)?.map(({ item }) => item) ?? [];
      const passing = filters.length > 0 && items.length > 0 ? await idsPassing(scope, items, { filters }) : undefined;
      const sources = await sourceNamesOf(scope, items);
      for (const { id } of items) if (passing?.has(id) ?? true) wanted.set(id, sources.get(id) ?? []);
    }
    return wanted;
  }

  async function* confirmed() {
    for await (const slice of slices) {
      const wanted = await sourcesOfWanted(slice.flatMap(({ matches }) => matches));
      yield slice.map((asked) =>
        asked.matches.flatMap((match): ConfirmedMatch[] => {
          const { item, owner, via, behind } = match;
          const sources = wanted.get(item.id);
          if (!sources) return [];
          const groups = [...(behind?.actors ?? []), ...(behind?.reports ?? [])].map(({ group }) => group.name);
          return [
            {
              via,
              indicator: { id: item.id, type: item.type, summary: item.name, ownerName: owner.name },
              verdict: item.verdict ?? "malicious",
              rating: item.rating ?? undefined,
              confidence: item.confidence ?? undefined,
              sources,
              groups: [...new Set(groups)],
              suppressed: suppressionOf(caller, warnings, asked, match),
            },
          ];
        }),
      );
    }
  }
  return confirmed();
}
