// Indicators, groups, tasks, victims and assets.

import { z } from "zod";
import { Owner } from "../../../features/accounts/schema.ts";
import { taskFields } from "../../../features/tasks/schema.ts";
import {
  all,
  boolean,
  dateTime,
  entity,
  flagAsText,
  int,
  itemEntity,
  number,
  shape,
  string,
  type TypeOf,
} from "../../../values/entities.ts";
import { builtInTypes } from "../../../values/indicators/indicator-types.ts";
import { type AssetType, assetTypesOf } from "../../../values/types/asset-types.ts";
import { groupTypes } from "../../../values/types/group-types.ts";
import { VERDICTS } from "../../../values/verdicts.ts";
import { Attribute, SecurityLabel, Tag } from "./metadata.ts";

/** The fields of every item. Its tags, attributes and labels are given when the request asks for them. */
const item = shape(
  { id: int, webLink: string },
  {
    /** Given when the item is read by itself. */
    owner: Owner.schema,
    /** Given in a list. */
    ownerName: string,
    tag: z.array(Tag.schema),
    attribute: z.array(Attribute.schema),
    securityLabel: z.array(SecurityLabel.schema),
  },
);
export type Item = z.output<typeof item>;

const named = { ...item.shape, name: string };

export const indicator = shape(
  {
    ...item.shape,
    type: string,
    ...all(dateTime, "dateAdded", "lastModified"),
    threatAssessScore: int,
    ...all(number, "threatAssessRating", "threatAssessConfidence"),
  },
  {
    ...all(string, "summary", "description", "source"),
    ...all(string, ...builtInTypes.flatMap(({ slots }) => slots.map(({ field }) => field))),
    rating: number,
    ...all(int, "confidence", "size", "observationCount", "falsePositiveCount"),
    ...all(flagAsText, "dnsActive", "whoisActive"),
    ...all(dateTime, "lastObserved", "falsePositiveLastReported"),
    verdict: z.enum(VERDICTS),
    ...all(boolean, "privateFlag", "active", "activeLocked"),
  },
);

export const Indicator = itemEntity(
  "Indicator",
  undefined,
  shape(indicator.shape).meta({
    additionalProperties: { type: "string" },
    description:
      "Its key is the apiEntity of its type, or indicator in a list of several types. The value fields of a custom type are named by its labels.",
  }),
);
export type Indicator = TypeOf<typeof Indicator>;

export const Group = itemEntity(
  "Group",
  ["group", ...groupTypes.map(({ entity }) => entity)],
  shape(
    { ...named, type: z.enum(groupTypes.map(({ name }) => name)), dateAdded: dateTime },
    {
      ...all(string, "xid", "status", "fileName", "fileType", "to", "from", "subject", "header", "body"),
      ...all(dateTime, "eventDate", "firstSeen", "publishDate"),
      ...all(int, "fileSize", "score"),
      malware: boolean,
      aliases: z.array(string),
      /** Its id in a public catalogue, such as T1566 or CVE-2024-3400. */
      externalId: string,
      /** Only present, and true, if every source of the group has taken it back. */
      revoked: boolean,
    },
  ),
);
export type Group = TypeOf<typeof Group>;

/** One of the groups that a group is made of. `merged` tells a person's merge from a join by name or external id. */
export const GroupPart = entity(
  "GroupPart",
  "part",
  shape({ id: int, ...all(string, "type", "name", "xid"), merged: boolean }),
);
export type GroupPart = TypeOf<typeof GroupPart>;

/** A group that may be the same as another, with the names that both have. */
export const MergeSuggestion = entity(
  "MergeSuggestion",
  "suggestion",
  shape({ id: int, ...all(string, "type", "name"), shared: string.array() }),
);
export type MergeSuggestion = TypeOf<typeof MergeSuggestion>;

export const Task = itemEntity("Task", ["task"], shape({ ...named, dateAdded: dateTime, ...taskFields }));
export type Task = TypeOf<typeof Task>;

export const Victim = itemEntity(
  "Victim",
  ["victim"],
  shape(named, all(string, "description", "org", "suborg", "workLocation", "nationality")),
);
export type Victim = TypeOf<typeof Victim>;

function assetEntity(name: string, kind: AssetType["kind"], listKey: string) {
  const types = assetTypesOf(kind);
  const ownFields = z.object(all(string, ...types.flatMap(({ fields }) => fields))).partial().shape;
  const schema = shape({ ...named, type: z.enum(types.map((type) => type.name)), ...ownFields });
  return itemEntity(name, [listKey, ...types.map(({ entity }) => entity)], schema);
}

export const VictimAsset = assetEntity("VictimAsset", "victimAsset", "victimAsset");
export type VictimAsset = TypeOf<typeof VictimAsset>;

export const AdversaryAsset = assetEntity("AdversaryAsset", "adversaryAsset", "bucketAsset");
export type AdversaryAsset = TypeOf<typeof AdversaryAsset>;

/** What an id names, and the item's path in the API. */
export const ItemAddress = entity(
  "ItemAddress",
  "item",
  shape({ id: int, ...all(string, "kind", "type", "name", "ownerName", "path") }),
);
export type ItemAddress = TypeOf<typeof ItemAddress>;

export const Change = entity(
  "Change",
  "change",
  z.union([indicator.extend({ action: z.literal("upsert") }), shape({ action: z.literal("delete"), id: int })]),
  { cursor: string, more: boolean },
);
export type Change = TypeOf<typeof Change>;
