// A publication, what it would hold, and what it took back.
import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../../values/entities.ts";
import { FATE_WORDS, type Fate, LEFT_OUT_WORDS, type LeftOutReason } from "../../../values/terms/publishing.ts";

const reason = z.enum(Object.keys(LEFT_OUT_WORDS) as LeftOutReason[]);
const named = all(string, "kind", "type", "name");
const withdrawnCopy = shape({ ...named, fate: z.enum(Object.keys(FATE_WORDS) as Fate[]) });

export const WithdrawnCopy = entity("WithdrawnCopy", "withdrawn", withdrawnCopy);
export type WithdrawnCopy = TypeOf<typeof WithdrawnCopy>;

export const Publication = entity(
  "Publication",
  "publication",
  shape(
    {
      ...all(int, "id", "groupCount", "indicatorCount"),
      dateAdded: dateTime,
      status: z.enum(["published", "replaced", "withdrawn"]),
    },
    {
      targetOwner: string,
      securityLabelList: strings,
      excludeUnlabeled: boolean,
      /** These two are only in the answer to a request that publishes or withdraws. */
      leftBehind: z.array(shape({ id: int, ...named, reason }, { attributeType: string })),
      withdrawn: z.array(withdrawnCopy),
    },
  ),
);
export type Publication = TypeOf<typeof Publication>;

const previewItem = shape(
  {
    id: int,
    ...named,
    fields: z.record(string, string),
    ...all(strings, "tags", "securityLabels"),
    attributes: z.array(
      shape({ id: int, ...all(string, "type", "value"), securityLabels: strings }, { leftOut: reason, source: string }),
    ),
  },
  { leftOut: reason, file: shape({ name: string, size: int, isLeftOut: boolean }) },
);

export const PublicationPreview = entity(
  "PublicationPreview",
  "preview",
  shape({
    fingerprint: string,
    ...all(int, "groupCount", "indicatorCount", "attributeCount", "fileCount", "leftOutCount", "itemCount"),
    /** One page of the `itemCount` items. One that would not leave has `leftOut`. */
    items: z.array(previewItem),
    tags: z.array(shape({ name: string, count: int, isLeftOut: boolean })),
    ...all(z.array(int), "excludeItems", "excludeAttributes", "excludeFiles"),
    excludeTags: strings,
    withdrawn: z.array(withdrawnCopy),
  }),
);
export type PublicationPreview = TypeOf<typeof PublicationPreview>;
