import { z } from "zod";
import { all, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";

const seen = { ...all(dateTime, "firstSeen", "lastSeen"), count: int };

/** All that the network has contacted of a name and those below it, of an address, or of a block. */
export const Traffic = entity(
  "Traffic",
  "traffic",
  shape(
    {
      value: string,
      /** `clientCount` is an estimate if it is over 512. */
      ...all(int, "count", "clientCount", "valueCount"),
      /** These three have the 100 that were seen last, the latest first. */
      clients: strings,
      byClient: z.array(shape({ client: string, ...seen })),
      byValue: z.array(shape({ value: string, ...seen, clientCount: int })),
    },
    /** Given if it was contacted at all. */
    all(dateTime, "firstSeen", "lastSeen"),
  ),
);
export type Traffic = TypeOf<typeof Traffic>;

/** `tooOld` counts the values that were left out, since they were last contacted before the memory begins. */
export const TrafficAdded = entity("TrafficAdded", "added", shape(all(int, "values", "tooOld")));
export type TrafficAdded = TypeOf<typeof TrafficAdded>;

/** The marks of each upload from the logs that start alike. */
export const TrafficLog = entity("TrafficLog", "log", shape({ marks: strings }));

/** `values` counts those that the client had contacted. */
export const TrafficForgotten = entity("TrafficForgotten", "forgotten", shape({ client: string, values: int }));
export type TrafficForgotten = TypeOf<typeof TrafficForgotten>;

/** `repeated` hits had been recorded before. `refused` ones are on indicators that the caller cannot observe. */
export const HitsRecorded = entity("HitsRecorded", "hits", shape(all(int, "recorded", "repeated", "refused")));
export type HitsRecorded = TypeOf<typeof HitsRecorded>;

/** The hits of one client that one sensor recorded on an indicator. */
export const RecordedHit = entity("RecordedHit", "hit", shape(seen, all(string, "client", "sensor")));
export type RecordedHit = TypeOf<typeof RecordedHit>;
