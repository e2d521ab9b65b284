import { placeOf } from "../families/family.ts";
import { mainFamilies } from "../families/index.ts";
import type { Route } from "../route.ts";
import { exclusionAdminRoutes } from "./admin/exclusions.ts";
import { ownerAdminRoutes } from "./admin/owners.ts";
import { settingAdminRoutes } from "./admin/settings.ts";
import { typeAdminRoutes } from "./admin/types.ts";
import { userAdminRoutes } from "./admin/users.ts";
import { adversaryAssetRoutes, victimAssetRoutes } from "./assets.ts";
import { associationRoutes } from "./associations.ts";
import { auditRoutes } from "./audit.ts";
import { batchRoutes } from "./batch.ts";
import { blockListRoutes } from "./block-lists.ts";
import { catalogRoutes } from "./catalogs.ts";
import { customMetricRoutes } from "./custom-metrics.ts";
import { feedRoutes } from "./feeds.ts";
import { groupFileRoutes } from "./group-files.ts";
import { groupPdfRoute } from "./group-pdf.ts";
import { groupRoutes } from "./groups.ts";
import { importRoutes } from "./imports.ts";
import { indicatorRoutes } from "./indicators.ts";
import { itemRoutes } from "./items.ts";
import { labelRoutes } from "./labels.ts";
import { lookupRoutes } from "./lookup.ts";
import { metadataRoutes } from "./metadata.ts";
import { networkRoutes } from "./network.ts";
import { occurrenceRoutes } from "./occurrences.ts";
import { ownerMetricRoutes } from "./owner-metrics.ts";
import { ownerRoutes } from "./owners.ts";
import { publicationRoutes } from "./publications.ts";
import { reportRoutes } from "./reports.ts";
import { deletedRoutes, sightingRoutes } from "./sightings.ts";
import { tagRoutes } from "./tags.ts";
import { taskRoutes } from "./tasks.ts";
import { victimRoutes } from "./victims.ts";
import { warningListRoutes } from "./warning-lists.ts";

/** Every route under /v2, by its heading in the API reference. */
export const routesByTopic: Record<string, readonly Route[]> = {
  Owners: ownerRoutes,
  Indicators: [...indicatorRoutes, ...deletedRoutes],
  Sightings: [...sightingRoutes, ...occurrenceRoutes, ...networkRoutes],
  Groups: [...groupRoutes, ...groupFileRoutes, groupPdfRoute, ...publicationRoutes, ...adversaryAssetRoutes],
  Tasks: taskRoutes,
  Victims: [...victimRoutes, ...victimAssetRoutes],
  Associations: associationRoutes,
  Metadata: [...mainFamilies.flatMap((family) => metadataRoutes(placeOf(family))), ...itemRoutes],
  Tags: tagRoutes,
  "Security labels": labelRoutes,
  Types: catalogRoutes,
  Metrics: [...ownerMetricRoutes, ...customMetricRoutes],
  "Bulk reports": reportRoutes,
  Batch: batchRoutes,
  Audit: auditRoutes,
  Imports: importRoutes,
  Feeds: feedRoutes,
  "Lookup and changes": lookupRoutes,
  "Block lists": blockListRoutes,
  "Warning lists": warningListRoutes,
  Administration: [
    ...ownerAdminRoutes,
    ...userAdminRoutes,
    ...settingAdminRoutes,
    ...exclusionAdminRoutes,
    ...typeAdminRoutes,
  ],
};

export const apiRoutes = Object.values(routesByTopic).flat();
