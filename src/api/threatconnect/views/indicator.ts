import { type BriefItem, type DescribedItem, storedValue } from "../../../core/items/index.ts";
import { assessScore } from "../../../values/indicators/assessment.ts";
import { isCustom } from "../../../values/indicators/indicator-types.ts";
import { fieldsOf } from "../../../values/items.ts";
import { formatSeconds, secondsIfSet, timeIfSet } from "../../../values/time.ts";
import { isFromSdk } from "../dialect.ts";
import type * as schema from "../schema/index.ts";
import type { Viewer, ViewKind } from "./viewer.ts";

function addValueFields(view: Record<string, unknown>, { scope, request }: Viewer, item: BriefItem): void {
  const { type, parts } = storedValue(scope, item);
  // threatconnect-python would put the word None for a missing value into the indicator's path.
  const unset = isFromSdk(request) && isCustom(type) ? "" : undefined;
  for (const [index, { field }] of type.slots.entries()) view[field] = parts[index] || unset;
  const stored = fieldsOf(item);
  // Clients expect a Host's two flags to be strings, and always to be present.
  for (const name of type.ownFields ?? []) view[name] = name === "size" ? stored.size : String(stored[name] ?? false);
}

const additionalFields = (item: DescribedItem) => ({
  observationCount: item.observations,
  lastObserved: timeIfSet(item.last_observed),
  falsePositiveCount: item.false_positives,
  falsePositiveLastReported: secondsIfSet(item.last_false_positive),
  privateFlag: item.private_to !== 0,
  active: Boolean(item.active),
  activeLocked: Boolean(item.active_locked),
  verdict: item.verdict ?? ("malicious" as const),
});

/** A mixed list gives `summary`. A typed list and a single read give the value fields, and a narrowed list gives both. */
export function indicatorView(
  viewer: Viewer,
  item: BriefItem | DescribedItem,
  viewKind: ViewKind,
  additional = false,
): schema.Indicator {
  const { scope, origin, request } = viewer;
  // threatconnect-python mistakes an indicator for a URL if it has a source but no value field that the SDK knows.
  const hidesSource =
    isFromSdk(request) && !additional && (viewKind === "mixed" || isCustom(scope.directory.types.stored(item.type)));
  const view = {
    id: item.id,
    owner: viewKind === "single" ? scope.owner : undefined,
    ownerName: viewKind === "single" ? undefined : scope.owner.name,
    type: item.type,
    dateAdded: formatSeconds(item.date_added),
    lastModified: formatSeconds(item.last_modified),
    rating: item.rating ?? undefined,
    confidence: item.confidence ?? undefined,
    threatAssessRating: item.assessed_rating ?? 0,
    threatAssessConfidence: item.assessed_confidence ?? 0,
    threatAssessScore: assessScore(item.assessed_rating ?? 0, item.assessed_confidence ?? 0),
    webLink: `${origin}/indicators/${item.id}`,
    description: item.description ?? undefined,
    source: hidesSource ? undefined : (item.source ?? undefined),
    summary: viewKind === "mixed" || viewKind === "narrowed" ? item.name : undefined,
  };
  if (additional && "observations" in item) Object.assign(view, additionalFields(item));
  // The value fields come last, since a custom type from the first release may have one that is named `verdict`.
  if (viewKind !== "mixed") addValueFields(view, viewer, item);
  return view;
}
