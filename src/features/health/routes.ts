import { route } from "../../core/routes/index.ts";
import * as schema from "./schema.ts";
import { forCaller } from "./views.ts";
import { findWarnings } from "./warnings.ts";

export const healthRoutes = [
  route({
    method: "GET",
    path: "/health",
    summary: "List what is overdue, stale or wrong",
    returns: schema.Health,
    async handle({ scope }) {
      const warnings = await findWarnings(scope.store, (await scope.store.health.outage()) === "full");
      return { health: { warnings: forCaller(warnings, scope) } };
    },
  }),
];
