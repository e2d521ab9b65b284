// Indicators, groups, tasks, victims and assets, and what is recorded on them.
import { z } from "zod";
import { TASK_STATUSES } from "../../../features/tasks/index.ts";
import { CLEARANCES, ROLES } from "../../../values/access.ts";
import { builtInTypes } from "../../../values/indicators/indicator-types.ts";
import { type AssetType, assetTypesOf } from "../../../values/types/asset-types.ts";
import { groupTypes } from "../../../values/types/group-types.ts";
import { all, boolean, dateTime, type Entity, flagAsText, int, keyed, number, shape, string } from "./entity.ts";

export const personFields = all(string, "userName", "firstName", "lastName");

const Owner = keyed("owner", { id: int, name: string, type: z.enum(["Organization", "Community"]) });
const User = keyed("user", personFields, {
  pseudonym: string,
  role: z.enum(ROLES),
  clearance: z.enum(CLEARANCES),
  instanceAdmin: boolean,
});
const Tag = keyed("tag", all(string, "name", "webLink"), { description: string });
const SecurityLabel = keyed(
  "securityLabel",
  { name: string, description: string, dateAdded: dateTime },
  { color: string },
);
const Attribute = keyed(
  "attribute",
  { id: int, type: string, value: string, displayed: boolean, ...all(dateTime, "dateAdded", "lastModified") },
  { source: string, xid: string, securityLabel: z.array(SecurityLabel.schema) },
);

const named = { id: int, name: string, webLink: string };

/** A single item has `owner`, and a listed one `ownerName`. The lists come when they are asked for. */
const ownerAndIncluded = {
  owner: Owner.schema,
  ownerName: string,
  tag: z.array(Tag.schema),
  attribute: z.array(Attribute.schema),
  securityLabel: z.array(SecurityLabel.schema),
};

export const indicatorShape = shape(
  {
    ...all(int, "id", "threatAssessScore"),
    ...all(string, "type", "webLink"),
    ...all(dateTime, "dateAdded", "lastModified"),
    ...all(number, "threatAssessRating", "threatAssessConfidence"),
  },
  {
    ...ownerAndIncluded,
    ...all(string, "summary", "description", "source"),
    ...all(string, ...builtInTypes.flatMap(({ slots }) => slots.map(({ field }) => field))),
    rating: number,
    ...all(int, "confidence", "size", "observationCount", "falsePositiveCount"),
    ...all(flagAsText, "dnsActive", "whoisActive"),
    ...all(dateTime, "lastObserved", "falsePositiveLastReported"),
    ...all(boolean, "privateFlag", "active", "activeLocked"),
  },
);

function assetEntity(kind: AssetType["kind"], listKey: string): Entity {
  const types = assetTypesOf(kind);
  return {
    schema: shape(
      { ...named, type: z.enum(types.map(({ name }) => name)) },
      { ...ownerAndIncluded, ...all(string, ...types.flatMap(({ fields }) => fields)) },
    ),
    keys: [listKey, ...types.map(({ entity }) => entity)],
  };
}

const resolvedAddress = shape(all(string, "ip", "ownerName", "webLink")).extend(
  indicatorShape.omit({ ip: true, ownerName: true, webLink: true }).partial().shape,
);

export const itemEntities = {
  Owner,
  User,
  Tag,
  SecurityLabel,
  Attribute,
  Indicator: {
    schema: indicatorShape.catchall(string).meta({
      description:
        "Keyed by its type's apiEntity, or by indicator in a mixed list. A custom type's labels name its value fields.",
    }),
  },
  Group: {
    keys: ["group", ...groupTypes.map(({ entity }) => entity)],
    schema: shape(
      { ...named, type: z.enum(groupTypes.map(({ name }) => name)), dateAdded: dateTime },
      {
        ...ownerAndIncluded,
        ...all(string, "xid", "status", "fileName", "fileType", "to", "from", "subject", "header", "body"),
        ...all(dateTime, "eventDate", "firstSeen", "publishDate"),
        ...all(int, "fileSize", "score"),
        malware: boolean,
      },
    ),
  },
  Task: keyed(
    "task",
    {
      ...named,
      dateAdded: dateTime,
      status: z.enum(TASK_STATUSES),
      ...all(boolean, "overdue", "reminded", "escalated"),
      ...all(z.array(User.schema), "assignee", "escalatee"),
    },
    { ...ownerAndIncluded, description: string, ...all(dateTime, "dueDate", "reminderDate", "escalationDate") },
  ),
  Victim: keyed("victim", named, {
    ...ownerAndIncluded,
    ...all(string, "description", "org", "suborg", "workLocation", "nationality"),
  }),
  VictimAsset: assetEntity("victimAsset", "victimAsset"),
  AdversaryAsset: assetEntity("adversaryAsset", "bucketAsset"),
  ItemAddress: keyed("item", { id: int, ...all(string, "kind", "type", "name", "ownerName", "path") }),
  Publication: keyed(
    "publication",
    { ...all(int, "id", "groupCount", "indicatorCount"), dateAdded: dateTime },
    { targetOwner: string },
  ),
  DeletedIndicator: keyed("indicator", { ...all(string, "ownerName", "type", "summary"), dateAdded: dateTime }),
  ObservedIndicator: keyed("indicator", {
    id: int,
    ...all(string, "type", "summary"),
    userObservedList: z.array(shape({ userName: string, count: int })),
  }),
  Observation: keyed("observation", { count: int, dateObserved: dateTime }),
  ObservationCount: keyed(
    "observationCount",
    all(int, "count", "yourCount"),
    all(dateTime, "lastObserved", "yourLastObserved"),
  ),
  FalsePositive: keyed("falsePositive", { count: int }, { lastReported: dateTime }),
  FileOccurrence: keyed("fileOccurrence", { id: int }, { fileName: string, path: string, date: dateTime }),
  DnsResolution: keyed("dnsResolution", { resolutionDate: dateTime, addresses: z.array(resolvedAddress) }),
  Geography: keyed(
    "geography",
    {},
    { ...all(string, "countryCode", "countryName", "state", "city", "timezone", "organization"), asn: int },
  ),
} satisfies Record<string, Entity>;
