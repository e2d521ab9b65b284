// What is recorded about an indicator.
import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, type TypeOf } from "../../../values/entities.ts";
import { indicator } from "./items.ts";

export const DeletedIndicator = entity(
  "DeletedIndicator",
  "indicator",
  shape({ ...all(string, "ownerName", "type", "summary"), dateAdded: dateTime }),
);
export type DeletedIndicator = TypeOf<typeof DeletedIndicator>;

export const ObservedIndicator = entity(
  "ObservedIndicator",
  "indicator",
  shape({
    id: int,
    ...all(string, "type", "summary"),
    userObservedList: z.array(shape({ userName: string, count: int })),
  }),
);
export type ObservedIndicator = TypeOf<typeof ObservedIndicator>;

export const Observation = entity(
  "Observation",
  "observation",
  shape({ count: int, dateObserved: dateTime }, { id: int, isYours: boolean }),
);
export type Observation = TypeOf<typeof Observation>;

export const ObservationCount = entity(
  "ObservationCount",
  "observationCount",
  shape(all(int, "count", "yourCount"), all(dateTime, "lastObserved", "yourLastObserved")),
);
export type ObservationCount = TypeOf<typeof ObservationCount>;

export const FalsePositive = entity(
  "FalsePositive",
  "falsePositive",
  shape({ count: int }, { lastReported: dateTime, yourCount: int }),
);
export type FalsePositive = TypeOf<typeof FalsePositive>;

export const FileOccurrence = entity(
  "FileOccurrence",
  "fileOccurrence",
  shape({ id: int }, { fileName: string, path: string, date: dateTime }),
);
export type FileOccurrence = TypeOf<typeof FileOccurrence>;

/** An address has the other fields of an indicator only if it is one that the caller can see. */
const resolvedAddress = indicator.partial().extend(all(string, "ip", "ownerName", "webLink"));

export const DnsResolution = entity(
  "DnsResolution",
  "dnsResolution",
  shape({ resolutionDate: dateTime, addresses: z.array(resolvedAddress) }),
);
export type DnsResolution = TypeOf<typeof DnsResolution>;

export const Geography = entity(
  "Geography",
  "geography",
  shape({}, { ...all(string, "countryCode", "countryName", "state", "city", "timezone", "organization"), asn: int }),
);
export type Geography = TypeOf<typeof Geography>;
