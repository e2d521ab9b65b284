// Turns what a client sent, as a request body or a batch record, into a draft.

import { z } from "zod";
import { tlpLabelLike } from "./access.ts";
import type { AttributeDraft, GroupDraft, IndicatorDraft, LinkDraft } from "./drafts.ts";
import { invalid } from "./errors.ts";
import {
  allOptional,
  decimal,
  flag,
  given,
  integer,
  line,
  listOf,
  MAX_LIST_LENGTH,
  object,
  oneOf,
  optional,
  parse,
  scalar,
  text,
  time,
} from "./fields.ts";
import { type IndicatorType, ownFieldSchemas } from "./indicators/indicator-types.ts";
import { hasValueField, type IndicatorValue, readSummary, readValueFields } from "./indicators/indicator-value.ts";
import type { TypeCatalog } from "./indicators/type-catalog.ts";
import type { Leniency } from "./leniency.ts";
import { MAX_ATTRIBUTE_LENGTH } from "./types/attribute-length.ts";
import {
  aliases,
  externalId,
  type GroupType,
  groupName,
  groupTypeNamed,
  INCIDENT_STATUSES,
  SDK_EVENT_STATUSES,
  xid,
} from "./types/group-types.ts";
import { STATED_VERDICTS } from "./verdicts.ts";

export interface RecordRules {
  types: TypeCatalog;
  leniency: Leniency;
  maxValueLength: number;
}

const MAX_TAG_LENGTH = 128;
export const tagName = line(MAX_TAG_LENGTH);
export const labelName = line(128);
const attributeText = text(MAX_ATTRIBUTE_LENGTH);
const color = scalar("six hexadecimal digits", { type: "string", pattern: "^#?[0-9a-fA-F]{6}$" }, (input) =>
  typeof input === "string" ? /^#?([0-9a-f]{6})$/i.exec(input)?.[1] : undefined,
);
export const rating = decimal(0, 5);
export const confidence = decimal(0, 100).transform(Math.round);

export const labelFields = { name: labelName, ...allOptional({ description: text(2000), color }) };
export const attributeFields = { value: attributeText, ...allOptional({ displayed: flag, source: text(2000) }) };
export const occurrenceFields = allOptional({ fileName: text(2000), path: text(8192), date: time });

const statedVerdict = optional(oneOf(STATED_VERDICTS));

/** A custom type from the first release may have a value field named `verdict`, and the name then means that field. */
const verdictFor = ({ slots }: IndicatorType, sent: unknown) =>
  sent === undefined || slots.some(({ field }) => field === "verdict")
    ? undefined
    : parse(statedVerdict, sent, "verdict");

export const indicatorFields = allOptional({
  // It is checked by `verdictFor`, once the type is known.
  verdict: z.unknown().meta({ type: "string", enum: [...STATED_VERDICTS] }),
  rating,
  confidence,
  active: flag,
  activeLocked: flag,
  privateFlag: flag,
  description: attributeText,
  source: attributeText,
  ...ownFieldSchemas,
});

export function indicatorDraft(
  type: IndicatorType,
  value: IndicatorValue,
  sent: z.output<ReturnType<typeof object<typeof indicatorFields>>>,
  leniency: Leniency,
): IndicatorDraft {
  const { rating, confidence, active, activeLocked, privateFlag, description, source } = sent;
  const fields: IndicatorDraft["fields"] = type.ownFields && {};
  for (const name of type.ownFields ?? []) if (fields && sent[name] !== undefined) fields[name] = sent[name] as never;
  if (leniency.zeroSizeIsUnknown && fields?.size === 0) delete fields.size;
  return {
    kind: "indicator",
    type,
    value,
    verdict: verdictFor(type, sent.verdict),
    rating,
    confidence,
    active,
    activeLocked,
    privateFlag,
    description,
    source,
    fields,
  };
}

const eventStatusForSdks = oneOf([...INCIDENT_STATUSES, ...SDK_EVENT_STATUSES]);

/** A group's name, XID, aliases and own fields, as `groupSchema` reads them. */
export type GroupInput = GroupDraft["fields"] & Pick<GroupDraft, "aliases">;

const groupSchemas = new Map<string, z.ZodType<GroupInput>>();

/** The schema of a group's name, XID and own fields. Those named in `required` must be given. */
export function groupSchema(type: GroupType, leniency: Leniency, required: readonly string[]) {
  const { takesExtraEventStatuses, eventDateIsOptional } = leniency;
  const cacheKey = [type.name, takesExtraEventStatuses, eventDateIsOptional, ...required].join();
  const cached = groupSchemas.get(cacheKey);
  if (cached) return cached;
  const shape: Record<string, z.ZodType> = { name: groupName, xid, aliases, externalId, ...type.fields };
  if (takesExtraEventStatuses && type.name === "Event") shape.status = eventStatusForSdks;
  const isRequired = (name: string) => required.includes(name) && !(eventDateIsOptional && name === "eventDate");
  const schema = object(
    Object.fromEntries(
      Object.entries(shape).map(([name, field]) => [name, isRequired(name) ? field : optional(field)]),
    ),
  ) as z.ZodType<GroupInput>;
  groupSchemas.set(cacheKey, schema);
  return schema;
}

const groupTarget = object(allOptional({ groupXid: xid, groupId: integer(1) }));

/** A record that misspells a TLP label means that label. A new one of that name would hide nothing. */
const recordLabels = listOf(
  object({ ...labelFields, name: labelName.transform((name) => tlpLabelLike(name)?.name ?? name) }),
  100,
);

const MOST_IN_RECORD = {
  tag: 1000,
  attribute: MAX_LIST_LENGTH,
  associatedGroup: MAX_LIST_LENGTH,
  associatedGroups: MAX_LIST_LENGTH,
  associatedGroupXid: MAX_LIST_LENGTH,
  associatedIndicators: 25_000,
};
const LIST_LIMITS = new Map(Object.entries(MOST_IN_RECORD));

/** A schema reads every entry of a list before it looks at its length, which takes long for a very long one. */
function checkLengths(record: unknown): void {
  if (typeof record !== "object") return;
  for (const name in record) {
    const list = (record as Record<string, unknown>)[name];
    if (!Array.isArray(list)) continue;
    const most = LIST_LIMITS.get(name);
    if (most !== undefined && list.length > most) {
      throw invalid(`${name} must be a list of at most ${most} entries; got ${list.length}.`);
    }
  }
}

const metadataFields = allOptional({
  description: attributeText,
  source: attributeText,
  dateAdded: time,
  tag: listOf(object({ name: tagName }), MOST_IN_RECORD.tag),
  securityLabel: recordLabels,
  attribute: listOf(
    object({
      type: line(),
      ...attributeFields,
      ...allOptional({ xid, securityLabel: recordLabels }),
    }),
  ),
  associatedGroup: listOf(integer(1)),
  associatedGroups: listOf(groupTarget),
  associatedGroupXid: listOf(xid),
  associatedIndicators: listOf(object({ summary: text(), indicatorType: line() }), MOST_IN_RECORD.associatedIndicators),
});
const groupMetadata = object(metadataFields);

function readMetadata(sent: z.output<typeof groupMetadata>, rules: RecordRules) {
  const links: LinkDraft[] = [];
  for (const groupId of sent.associatedGroup ?? []) links.push({ groupId });
  for (const xid of sent.associatedGroupXid ?? []) links.push({ xid });
  for (const { groupXid, groupId } of sent.associatedGroups ?? []) {
    if (groupXid) links.push({ xid: groupXid });
    else if (groupId) links.push({ groupId });
    else throw invalid("Each of associatedGroups needs a groupXid or a groupId.");
  }
  for (const { summary, indicatorType } of sent.associatedIndicators ?? []) {
    const type = rules.types.named(indicatorType);
    links.push({
      type,
      value: readSummary(type, summary, "The summary in associatedIndicators", rules.maxValueLength),
    });
  }
  return {
    description: sent.description,
    source: sent.source,
    dateAdded: sent.dateAdded,
    tags: sent.tag?.map(({ name }) => name),
    labels: sent.securityLabel,
    attributes: sent.attribute?.map(
      ({ securityLabel, ...rest }): AttributeDraft => ({ ...rest, labels: securityLabel }),
    ),
    links,
  };
}

const indicatorIdentity = object({ type: line(), summary: optional(text(1_000_000)) });
// A compiled schema reads a record in a third of the time.
const indicatorRecord = z.compile(
  object({
    ...indicatorIdentity.shape,
    ...indicatorFields,
    ...metadataFields,
    ...allOptional({
      flag1: flag,
      flag2: flag,
      intValue1: integer(),
      fileOccurrence: listOf(object(occurrenceFields)),
    }),
  }),
);

function readIdentity(sent: z.output<typeof indicatorIdentity>, record: unknown, rules: RecordRules) {
  const type = rules.types.named(sent.type);
  const fields = record as Record<string, unknown>;
  // A summary can sometimes be split in several ways, so the separate fields are preferred.
  const prefersFields =
    (!sent.summary || (type.slots.length > 1 && !type.anySlotIdentifies)) && hasValueField(type, fields);
  const value = prefersFields
    ? readValueFields(type, fields, rules.maxValueLength)
    : readSummary(type, sent.summary ?? "", "summary", rules.maxValueLength);
  return { type, value };
}

const REQUIRED_BY_THE_SPECIFICATION = ["rating", "confidence", "description"] as const;

/** `strict` is for the specification's own array form, in which the scores and the description are required. */
export function readIndicatorRecord(record: unknown, rules: RecordRules, strict = false): IndicatorDraft {
  checkLengths(record);
  const sent = parse(indicatorRecord, record, "The record");
  const { type, value } = readIdentity(sent, record, rules);
  const missing = strict && REQUIRED_BY_THE_SPECIFICATION.find((name) => sent[name] === undefined);
  if (missing) throw invalid(`${missing} is required in each record of a batch array.`);
  sent.dnsActive ??= sent.flag1;
  sent.whoisActive ??= sent.flag2;
  sent.size ??= sent.intValue1;
  const draft = indicatorDraft(type, value, sent, rules.leniency);
  const metadata = readMetadata(sent, rules);
  // One by one, which is several times quicker than `Object.assign`.
  draft.dateAdded = metadata.dateAdded;
  draft.tags = metadata.tags;
  draft.labels = metadata.labels;
  draft.attributes = metadata.attributes;
  draft.links = metadata.links;
  if (type.anySlotIdentifies) draft.occurrences = sent.fileOccurrence;
  return draft;
}

const groupIdentity = object({ type: line(), xid, name: groupName });

export function readGroupRecord(record: unknown, rules: RecordRules): GroupDraft {
  checkLengths(record);
  const identity = parse(groupIdentity, record, "The record");
  const type = groupTypeNamed(identity.type);
  const { name: _name, xid: _xid, aliases, ...fields } = parse(groupSchema(type, rules.leniency, []), record);
  const metadata = readMetadata(parse(groupMetadata, record), rules);
  return { kind: "group", ...identity, type, aliases, fields: given(fields), ...metadata };
}

/** Reads which item a record of a Delete job refers to. The record's other fields are ignored. */
export const readIndicatorTarget = (record: unknown, rules: RecordRules) =>
  readIdentity(parse(indicatorIdentity, record, "The record"), record, rules);

const groupXidOnly = object({ xid });
export const readGroupTarget = (record: unknown) => parse(groupXidOnly, record, "The record");
