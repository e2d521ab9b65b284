import { placeOf } from "../families/family.ts";
import { indicators } from "../families/indicators.ts";
import type { Route } from "../route.ts";
import { exclusionAdminRoutes } from "./admin/exclusions.ts";
import { ownerAdminRoutes } from "./admin/owners.ts";
import { settingAdminRoutes } from "./admin/settings.ts";
import { userAdminRoutes } from "./admin/users.ts";
import { auditRoutes } from "./audit.ts";
import { batchRoutes } from "./batch.ts";
import { feedRoutes } from "./feeds.ts";
import { importRoutes } from "./imports.ts";
import { indicatorRoutes } from "./indicators.ts";
import { metadataRoutes } from "./metadata.ts";
import { ownerRoutes } from "./owners.ts";

/** Every route under /v2, by its heading in the API reference. */
export const routesByTopic: Record<string, readonly Route[]> = {
  Owners: ownerRoutes,
  Indicators: indicatorRoutes,
  Metadata: [indicators].flatMap((family) => metadataRoutes(placeOf(family))),
  Batch: batchRoutes,
  Audit: auditRoutes,
  Imports: importRoutes,
  Feeds: feedRoutes,
  Administration: [...ownerAdminRoutes, ...userAdminRoutes, ...settingAdminRoutes, ...exclusionAdminRoutes],
};

export const apiRoutes = Object.values(routesByTopic).flat();
