import { findItem } from "../../core/access/index.ts";
import { keptHeader, keptReports, otherAttributes } from "../../core/misp-events/index.ts";
import { type Call, GROUP_PATH, groupIn, listed, pageFrom, pageQuery, route } from "../../core/routes/index.ts";
import type { MispEventHeader } from "../../formats/misp/writing/shapes.ts";
import { objectOf, textOf } from "../../formats/reading/json-values.ts";
import { timeOf } from "../../formats/reading/typed/versions.ts";
import { ANALYSIS_STATES, DISTRIBUTIONS, THREAT_LEVELS } from "../../values/terms/misp.ts";
import { formatTime, timeIfSet } from "../../values/time.ts";
import * as schema from "./schema.ts";

const PATH = `${GROUP_PATH}/misp`;

const groupOf = (call: Call) => findItem(call.scope, groupIn(call));

const eventView = (header: MispEventHeader): schema.MispEvent => ({
  kept: true,
  uuid: header.uuid,
  creator: header.Orgc.name,
  threatLevel: THREAT_LEVELS[Number(header.threat_level_id) - 1],
  analysis: ANALYSIS_STATES[Number(header.analysis)],
  // One that cannot be read counts as the narrowest, as it does on import.
  distribution:
    DISTRIBUTIONS[Number(header.distribution)] ?? (header.distribution === "5" ? undefined : "organization"),
  sharingGroup: textOf(objectOf(header.SharingGroup).name) || undefined,
  extendsUuid: textOf(header.extends_uuid) || undefined,
  published: header.published,
  attributeCount: Number(header.attribute_count),
  timestamp: timeIfSet(timeOf(header.timestamp)),
  publishedAt: timeIfSet(timeOf(header.publish_timestamp)),
});

export const mispEventRoutes = [
  route({
    method: "GET",
    path: PATH,
    summary: "Read what is kept of the MISP event that the group came as",
    returns: schema.MispEvent,
    async handle(call) {
      const header = await keptHeader(call.scope, await groupOf(call));
      return { mispEvent: header ? eventView(header) : { kept: false } };
    },
  }),
  route({
    method: "GET",
    path: `${PATH}/attributes`,
    summary: "List the MISP event's attributes that gave no indicator",
    query: pageQuery,
    returns: schema.MispAttribute.list,
    async handle(call) {
      const page = await otherAttributes(call.scope, await groupOf(call), pageFrom(call.query));
      return listed(
        "mispAttribute",
        page,
        ({ attribute: { id, uuid, type, category, value, comment, object_relation, Tag = [] }, object, hasData }) => ({
          ...{ id: Number(id), uuid, type, category, value, comment: comment || undefined },
          ...{ object: object?.name, relation: object_relation ?? undefined },
          ...{ tags: Tag.map(({ name }) => name), hasAttachment: hasData },
        }),
      );
    },
  }),
  route({
    method: "GET",
    path: `${PATH}/reports`,
    summary: "List the MISP event's reports",
    query: pageQuery,
    returns: schema.MispReport.list,
    async handle(call) {
      const page = await keptReports(call.scope, await groupOf(call), pageFrom(call.query));
      return listed("mispReport", page, ({ id, uuid, name, content, timestamp }) => ({
        ...{ id: Number(id), uuid: textOf(uuid), name: textOf(name), content: textOf(content) },
        timestamp: formatTime(Number(timestamp) * 1000),
      }));
    },
  }),
];
