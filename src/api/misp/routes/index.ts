// Every route of MISP's API.
import type { MispRoute } from "../route.ts";
import { attributeRoutes } from "./attributes.ts";
import { connectingRoutes } from "./connecting.ts";
import { eventRoutes } from "./events.ts";
import { objectRoutes } from "./objects.ts";
import { reportRoutes } from "./reports.ts";
import { searchRoutes } from "./searches.ts";
import { sightingRoutes } from "./sightings.ts";
import { tagRoutes } from "./tags.ts";
import { warningListRoutes } from "./warning-lists.ts";

export const mispRoutes: readonly MispRoute[] = [
  ...connectingRoutes,
  ...searchRoutes,
  ...eventRoutes,
  ...attributeRoutes,
  ...objectRoutes,
  ...reportRoutes,
  ...tagRoutes,
  ...sightingRoutes,
  ...warningListRoutes,
];
