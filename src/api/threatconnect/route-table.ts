import type { NarrowedList, Route } from "../../core/routes/index.ts";
import { ownerAdminRoutes, singleSignOnRoutes, userAdminRoutes } from "../../features/accounts/index.ts";
import { alertRoutes } from "../../features/alerts/index.ts";
import { auditRoutes } from "../../features/audit/index.ts";
import * as blockLists from "../../features/block-lists/index.ts";
import { bulkActionRoutes } from "../../features/bulk-actions/index.ts";
import { sourceCatalogRoutes } from "../../features/catalog/index.ts";
import { exclusionAdminRoutes } from "../../features/exclusions/index.ts";
import { exportRoutes } from "../../features/exports/index.ts";
import { feedRoutes } from "../../features/feeds/index.ts";
import { healthRoutes } from "../../features/health/index.ts";
import { huntRoutes } from "../../features/hunt/index.ts";
import { importRoutes } from "../../features/imports/index.ts";
import { lookupRoutes } from "../../features/lookup/index.ts";
import { customMetricRoutes, ownerMetricRoutes } from "../../features/metrics/index.ts";
import { mispEventRoutes } from "../../features/misp-events/index.ts";
import { profileRoutes } from "../../features/profiles/index.ts";
import { relationshipRoutes } from "../../features/relationships/index.ts";
import { searchRoutes } from "../../features/search/index.ts";
import { settingAdminRoutes } from "../../features/settings/index.ts";
import { sourceReportRoute } from "../../features/source-report/index.ts";
import { sourceRoutes } from "../../features/sources/index.ts";
import { trafficRoutes } from "../../features/traffic/index.ts";
import { catalogRoutes, typeAdminRoutes } from "../../features/types/index.ts";
import { warningListRoutes } from "../../features/warning-lists/index.ts";
import { placeOf, readRoutes } from "./families/family.ts";
import { mainFamilies } from "./families/index.ts";
import { adversaryAssetRoutes, victimAssetRoutes } from "./routes/assets.ts";
import { associationRoutes } from "./routes/associations.ts";
import { batchRoutes } from "./routes/batch.ts";
import { changesRoute } from "./routes/changes.ts";
import { groupFileRoutes } from "./routes/group-files.ts";
import { groupPdfRoute } from "./routes/group-pdf.ts";
import { groupRoutes } from "./routes/groups.ts";
import { indicatorRoutes } from "./routes/indicators.ts";
import { itemRoutes } from "./routes/items.ts";
import { labelRoutes } from "./routes/labels.ts";
import { mergeRoutes } from "./routes/merges.ts";
import { metadataRoutes } from "./routes/metadata.ts";
import { networkRoutes } from "./routes/network.ts";
import { occurrenceRoutes } from "./routes/occurrences.ts";
import { ownerRoutes } from "./routes/owners.ts";
import { publicationRoutes } from "./routes/publications.ts";
import { reportRoutes } from "./routes/reports.ts";
import { deletedRoutes, sightingRoutes } from "./routes/sightings.ts";
import { tagRoutes } from "./routes/tags.ts";
import { taskRoutes } from "./routes/tasks.ts";
import { victimRoutes } from "./routes/victims.ts";

const routesOf = (entry: Route | NarrowedList): Route[] =>
  "lists" in entry
    ? mainFamilies.filter(({ kind }) => kind === entry.lists).flatMap((family) => readRoutes(placeOf(family), entry))
    : [entry];

const topics: Record<string, readonly (Route | NarrowedList)[]> = {
  Owners: ownerRoutes,
  Indicators: [...indicatorRoutes, ...deletedRoutes],
  Sightings: [...sightingRoutes, ...occurrenceRoutes, ...networkRoutes],
  Groups: [
    ...groupRoutes,
    ...mergeRoutes,
    ...groupFileRoutes,
    groupPdfRoute,
    ...publicationRoutes,
    ...adversaryAssetRoutes,
  ],
  Tasks: taskRoutes,
  Victims: [...victimRoutes, ...victimAssetRoutes],
  Associations: associationRoutes,
  Relationships: relationshipRoutes,
  Metadata: [...mainFamilies.flatMap((family) => metadataRoutes(placeOf(family))), ...itemRoutes],
  Tags: tagRoutes,
  "Security labels": labelRoutes,
  Types: catalogRoutes,
  Metrics: [...ownerMetricRoutes, ...customMetricRoutes],
  "Bulk reports": reportRoutes,
  Batch: batchRoutes,
  "Actions on selections": bulkActionRoutes,
  Audit: auditRoutes,
  Imports: importRoutes,
  Exports: exportRoutes,
  "MISP events": mispEventRoutes,
  Sources: [...sourceRoutes, sourceReportRoute],
  Feeds: feedRoutes,
  "Lookup and changes": [...lookupRoutes, changesRoute],
  Hunting: huntRoutes,
  Search: searchRoutes,
  Profiles: profileRoutes,
  Traffic: trafficRoutes,
  "Block lists": blockLists.blockListRoutes,
  "Warning lists": warningListRoutes(blockLists),
  Catalog: sourceCatalogRoutes,
  Alerts: alertRoutes,
  Health: healthRoutes,
  Administration: [
    ...ownerAdminRoutes,
    ...userAdminRoutes,
    ...singleSignOnRoutes,
    ...settingAdminRoutes,
    ...exclusionAdminRoutes,
    ...typeAdminRoutes,
  ],
};

/** Every route under /v2, by its heading in the API reference. */
export const routesByTopic: Record<string, readonly Route[]> = Object.fromEntries(
  Object.entries(topics).map(([topic, entries]) => [topic, entries.flatMap(routesOf)]),
);

export const apiRoutes = Object.values(routesByTopic).flat();
