// The import rules of docs/architecture.md. A layer may import only the layers before it.
const layers = ["values", "io", "formats", "db", "core", "features", "api", "client", "cli"];

const rule = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...layers
      .slice(0, -1)
      .map((layer, index) =>
        rule(
          `${layer}-imports-only-earlier-layers`,
          { path: `^src/${layer}/` },
          { path: `^src/(${layers.slice(index + 1).join("|")})/` },
        ),
      ),
    rule(
      "io-knows-nothing-of-indicators",
      { path: "^src/io/" },
      { path: "^src/values/", pathNot: "^src/values/(errors|options|text|time)\\.ts$" },
    ),
    rule(
      "only-db-knows-the-engine",
      { path: "^src/", pathNot: "^src/db/" },
      { path: "node_modules/(@types/)?(better-sqlite3|pg)/|^src/db/(sqlite|postgres)/" },
    ),
    rule(
      "only-the-core-writes-sql",
      { path: "^src/", pathNot: "^src/(db|core)/" },
      { path: "node_modules/kysely/|^src/db/", pathNot: "^src/db/(tables|outage)\\.ts$" },
    ),
    rule(
      "the-core-is-used-through-its-indexes",
      { path: "^src/", pathNot: "^src/core/" },
      { path: "^src/core/", pathNot: "^src/core/[^/]+/index\\.ts$" },
    ),
    rule(
      "a-feature-uses-another-through-its-index",
      { path: "^src/features/([^/]+)/" },
      { path: "^src/features/", pathNot: ["^src/features/$1/", "^src/features/[^/]+/(index|schema)\\.ts$"] },
    ),
    // The client and the console take their types from the schemas, which therefore need nothing of the server.
    rule(
      "a-schema-needs-only-values-and-schemas",
      { path: "/schema(\\.ts$|/)" },
      { path: "^src/", pathNot: "^src/values/|/schema(\\.ts$|/)" },
    ),
    rule(
      "a-feature-is-used-through-its-index",
      { path: "^src/(api/|cli/|features/[^/]+$)" },
      { path: "^src/features/[^/]+/", pathNot: "^src/features/[^/]+/(index|schema)\\.ts$" },
    ),
    // The client may take the types of answers from their schemas, and must load none of the server.
    rule(
      "the-client-needs-no-server",
      { path: "^src/client/" },
      { path: "^src/(io|formats|db|core|features|api)/", dependencyTypesNot: ["type-only"] },
    ),
    rule("no-cycles", {}, { circular: true }),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
