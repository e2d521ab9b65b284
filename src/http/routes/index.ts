import { placeOf } from "../families/family.ts";
import { mainFamilies } from "../families/index.ts";
import type { Route } from "../route.ts";
import { exclusionAdminRoutes } from "./admin/exclusions.ts";
import { ownerAdminRoutes } from "./admin/owners.ts";
import { settingAdminRoutes } from "./admin/settings.ts";
import { userAdminRoutes } from "./admin/users.ts";
import { adversaryAssetRoutes, victimAssetRoutes } from "./assets.ts";
import { associationRoutes } from "./associations.ts";
import { auditRoutes } from "./audit.ts";
import { batchRoutes } from "./batch.ts";

import { feedRoutes } from "./feeds.ts";
import { groupFileRoutes } from "./group-files.ts";
import { groupPdfRoute } from "./group-pdf.ts";
import { groupRoutes } from "./groups.ts";
import { importRoutes } from "./imports.ts";
import { indicatorRoutes } from "./indicators.ts";
import { itemRoutes } from "./items.ts";
import { labelRoutes } from "./labels.ts";
import { metadataRoutes } from "./metadata.ts";
import { ownerRoutes } from "./owners.ts";
import { publicationRoutes } from "./publications.ts";
import { tagRoutes } from "./tags.ts";
import { taskRoutes } from "./tasks.ts";
import { victimRoutes } from "./victims.ts";

/** Every route under /v2, by its heading in the API reference. */
export const routesByTopic: Record<string, readonly Route[]> = {
  Owners: ownerRoutes,
  Indicators: indicatorRoutes,
  Groups: [...groupRoutes, ...groupFileRoutes, groupPdfRoute, ...publicationRoutes, ...adversaryAssetRoutes],
  Tasks: taskRoutes,
  Victims: [...victimRoutes, ...victimAssetRoutes],
  Associations: associationRoutes,
  Metadata: [...mainFamilies.flatMap((family) => metadataRoutes(placeOf(family))), ...itemRoutes],
  Tags: tagRoutes,
  "Security labels": labelRoutes,
  Batch: batchRoutes,
  Audit: auditRoutes,
  Imports: importRoutes,
  Feeds: feedRoutes,
  Administration: [...ownerAdminRoutes, ...userAdminRoutes, ...settingAdminRoutes, ...exclusionAdminRoutes],
};

export const apiRoutes = Object.values(routesByTopic).flat();
