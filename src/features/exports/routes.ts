import { lowerClearance, outbound } from "../../core/access/index.ts";
import { exportRecords, selectForExport } from "../../core/exporting/index.ts";
import { selectIndicators } from "../../core/query/index.ts";
import { download, fileOfType, filterFields, route } from "../../core/routes/index.ts";
import { writeBundle } from "../../formats/stix/bundle/write-bundle.ts";
import { uuidOf } from "../../formats/stix/indicator.ts";
import { STIX_MEDIA_TYPE } from "../../formats/stix/write-stix2.ts";
import { CLEARANCES, levelOf } from "../../values/access.ts";
import { allOptional, integer, object, oneOf } from "../../values/fields.ts";
import { EXPORT_FORMATS } from "./schema.ts";

export const exportRoutes = [
  route({
    method: "GET",
    path: "/export",
    summary: "Export the owner's groups, indicators and relationships as a STIX 2.1 bundle",
    query: object({
      ...filterFields,
      ...allOptional({ format: oneOf(EXPORT_FORMATS), group: integer(1), clearance: oneOf(CLEARANCES) }),
    }),
    returns: fileOfType(STIX_MEDIA_TYPE),
    async handle({ scope: caller, query }) {
      const scope = outbound(query.clearance ? lowerClearance(caller, levelOf(query.clearance)) : caller);
      const indicators = query.filters?.length ? await selectIndicators(scope, undefined, query) : undefined;
      const records = exportRecords(scope, await selectForExport(scope, { groupId: query.group, indicators }));
      const { id, name } = scope.owner;
      const exporter = { uuid: uuidOf(scope.directory.installation.indicator_uuid, id), name };
      return download(writeBundle(records, exporter), STIX_MEDIA_TYPE, `${name}.stix2.json`);
    },
  }),
];
