import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { ANALYSIS_STATES, DISTRIBUTIONS, THREAT_LEVELS } from "../../values/terms/misp.ts";

/** It has no other field where `kept` is false: no source sent the group as a MISP event that you may read. */
export const MispEvent = entity(
  "MispEvent",
  "mispEvent",
  shape(
    { kept: boolean },
    {
      ...all(string, "uuid", "creator", "sharingGroup", "extendsUuid"),
      threatLevel: z.enum(THREAT_LEVELS),
      analysis: z.enum(ANALYSIS_STATES),
      distribution: z.enum(DISTRIBUTIONS),
      published: boolean,
      attributeCount: int,
      ...all(dateTime, "timestamp", "publishedAt"),
    },
  ),
);
export type MispEvent = TypeOf<typeof MispEvent>;

/** An attribute that gave no indicator. `object` is the kind of object that holds it, and `relation` its name there. */
export const MispAttribute = entity(
  "MispAttribute",
  "mispAttribute",
  shape(
    { id: int, ...all(string, "uuid", "type", "category", "value"), tags: strings, hasAttachment: boolean },
    all(string, "comment", "object", "relation"),
  ),
);
export type MispAttribute = TypeOf<typeof MispAttribute>;

/** `content` is Markdown. */
export const MispReport = entity(
  "MispReport",
  "mispReport",
  shape({ id: int, ...all(string, "uuid", "name", "content"), timestamp: dateTime }),
);
export type MispReport = TypeOf<typeof MispReport>;
