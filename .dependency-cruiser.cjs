// A layer may import only the layers before it.
const layers = ["model", "formats", "db", "store", "jobs", "http", "client", "cli"];

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-only-earlier-layers`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(index + 1).join("|")})/` },
    })),
    {
      name: "only-db-knows-the-engine",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/db/" },
      to: { path: "node_modules/(@types/)?(better-sqlite3|pg)/|^src/db/(sqlite|postgres)" },
    },
    {
      name: "queries-live-in-the-store",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/(db|store)/" },
      to: { path: "node_modules/kysely/" },
    },
    {
      name: "the-client-needs-no-server",
      severity: "error",
      from: { path: "^src/client/" },
      to: { path: "^src/(formats|db|store|jobs|http)/" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
