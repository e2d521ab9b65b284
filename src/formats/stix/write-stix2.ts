// STIX 2.1 indicators. The standard allows neither null nor an empty list, so what is unset stays undefined.
import { formatStamp, type Millis, type Stamp, stampToMillis } from "../../values/time.ts";
import {
  colorAt,
  type HiddenIndicator,
  type PublishedIndicator,
  type TlpColor,
  tlpColorOf,
  valuesOf,
} from "./indicator.ts";
import { stixPattern } from "./observables.ts";

export const STIX_VERSION = "2.1";
export const STIX_MEDIA_TYPE = `application/stix+json;version=${STIX_VERSION}`;
export const INDICATOR_ID_PREFIX = "indicator--";

/** The standard fixes these ids, and every consumer knows them. */
const MARKINGS: Record<TlpColor, string> = {
  WHITE: "marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9",
  GREEN: "marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da",
  AMBER: "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82",
  RED: "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed",
};

/** A timestamp has four digits for its year. */
const LATEST_TIMESTAMP = Date.UTC(9999, 11, 31, 23, 59, 59);

/** Six decimals, like a feed time, so that the two also compare as text. */
export const formatMillis = (time: Millis) => new Date(time).toISOString().replace("Z", "000Z");

const notBefore = (stamp: Stamp, earliest: Millis) =>
  stampToMillis(stamp) >= earliest ? formatStamp(stamp) : formatMillis(earliest);

/** A batch may give a date added that is still to come, and no version may be older than its object. */
export const versionOf = ({ changedAt, dateAdded }: Pick<PublishedIndicator, "changedAt" | "dateAdded">) =>
  notBefore(changedAt, dateAdded);

/** It must be later than `valid_from`. */
function validUntilOf(indicator: PublishedIndicator | HiddenIndicator): string | undefined {
  const earliest = indicator.dateAdded + 1;
  if (indicator.state === "deleted") return undefined;
  // A revocation is final, so an indicator that may yet be revived only stops being valid.
  if (indicator.state !== "live") return notBefore(indicator.changedAt, earliest);
  const { validUntil } = indicator;
  return validUntil === undefined
    ? undefined
    : formatMillis(Math.min(Math.max(validUntil, earliest), LATEST_TIMESTAMP));
}

export const markingsAt = (level: number) => [MARKINGS[colorAt(level)]];

export const unlessEmpty = <T>(list: T[] = []) => (list.length > 0 ? list : undefined);

function contentOf(indicator: PublishedIndicator) {
  const color = tlpColorOf(indicator);
  return {
    name: indicator.summary,
    description: indicator.description,
    pattern: stixPattern(indicator.type, ...valuesOf(indicator)),
    revoked: indicator.state === "deleted" || undefined,
    labels: unlessEmpty(indicator.tags),
    confidence: indicator.confidence,
    object_marking_refs: color && [MARKINGS[color]],
    x_threatkeep_rating: indicator.rating,
    x_threatkeep_security_labels: unlessEmpty(indicator.labels),
    x_threatkeep_warning_lists: unlessEmpty(indicator.warningLists),
    x_threatkeep_via: indicator.via,
  };
}

/** STIX requires a pattern, and this one matches nothing. */
const NO_CONTENT = { name: "Withdrawn", pattern: "[x-threatkeep-withdrawn:value = 'withdrawn']" };

export function stix2Indicator(indicator: PublishedIndicator | HiddenIndicator) {
  const created = formatMillis(indicator.dateAdded);
  return {
    type: "indicator",
    spec_version: STIX_VERSION,
    id: INDICATOR_ID_PREFIX + indicator.uuid,
    created,
    modified: versionOf(indicator),
    pattern_type: "stix",
    valid_from: created,
    valid_until: validUntilOf(indicator),
    ...(indicator.state === "hidden" ? NO_CONTENT : contentOf(indicator)),
  };
}
