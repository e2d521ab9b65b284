import { lowerClearance, outbound } from "../../core/access/index.ts";
import { exportRecords, selectForExport } from "../../core/exporting/index.ts";
import { download, fileOfType, filterFields, route } from "../../core/routes/index.ts";
import { writeBundle } from "../../formats/stix/bundle/write-bundle.ts";
import { uuidOf } from "../../formats/stix/indicator.ts";
import { STIX_MEDIA_TYPE } from "../../formats/stix/write-stix2.ts";
import { CLEARANCES, levelOf } from "../../values/access.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, integer, object, oneOf } from "../../values/fields.ts";
import { listedBy, narrowingFields, narrowingsOf } from "../bulk-actions/index.ts";
import { exportMisp } from "./misp.ts";
import { EXPORT_FORMATS, EXPORT_KINDS } from "./schema.ts";

export const exportRoutes = [
  route({
    method: "GET",
    path: "/export",
    summary: "Export the owner's groups, indicators and relationships as a STIX 2.1 bundle, or as MISP events",
    query: object({
      ...filterFields,
      ...narrowingFields,
      ...allOptional({
        format: oneOf(EXPORT_FORMATS),
        kind: oneOf(EXPORT_KINDS),
        group: integer(1),
        clearance: oneOf(CLEARANCES),
      }),
    }),
    returns: fileOfType(STIX_MEDIA_TYPE),
    async handle({ scope: caller, query }) {
      const scope = outbound(query.clearance ? lowerClearance(caller, levelOf(query.clearance)) : caller);
      const wanted = { ...query, kind: query.kind ?? "indicator" };
      if (query.group && wanted.kind === "group") throw invalid("Export either one group or a selection of groups.");
      // The caller may name a tag that is only on items above the export's clearance.
      const [listed, narrowings] = [await listedBy(scope, wanted), await narrowingsOf(caller, wanted)];
      const isNarrowed = query.kind || query.type || query.filters?.length || narrowings.length > 0;
      const items = isNarrowed ? { ...listed, conditions: [...(listed.conditions ?? []), ...narrowings] } : undefined;
      if (query.format && query.format !== "stix2")
        return exportMisp(scope, { groupId: query.group, items }, query.format);
      const records = exportRecords(scope, await selectForExport(scope, { groupId: query.group, items }));
      const { id, name } = scope.owner;
      const exporter = { uuid: uuidOf(scope.directory.installation.indicator_uuid, id), name };
      return download(writeBundle(records, exporter), STIX_MEDIA_TYPE, `${name}.stix2.json`);
    },
  }),
];
