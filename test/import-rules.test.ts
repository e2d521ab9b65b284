// `npm run check` holds the source to the import rules. This shows, on a made-up tree, that each rule can fail.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { cruise } from "dependency-cruiser";
import { expect, inject, test } from "vitest";
import config from "../.dependency-cruiser.cjs";

/** The importing file, the imported one, and the rule that this breaks. */
const IMPORTS = [
  ["src/features/one/sql.ts", "node_modules/kysely/index.js", "only-the-core-writes-sql"],
  ["src/features/one/engine.ts", "src/db/engine.ts", "only-the-core-writes-sql"],
  ["src/core/items/driver.ts", "node_modules/pg/index.js", "only-db-knows-the-engine"],
  ["src/features/one/past-index.ts", "src/core/access/scope.ts", "the-core-is-used-through-its-indexes"],
  ["src/features/one/neighbour.ts", "src/features/two/inner.ts", "a-feature-uses-another-through-its-index"],
  ["src/api/inner.ts", "src/features/two/inner.ts", "a-feature-is-used-through-its-index"],
  ["src/core/items/upward.ts", "src/features/two/index.ts", "core-imports-only-earlier-layers"],
  ["src/values/upward.ts", "src/io/bytes.ts", "values-imports-only-earlier-layers"],
  ["src/io/knowing.ts", "src/values/indicators/normalise.ts", "io-knows-nothing-of-indicators"],
  ["src/client/heavy.ts", "src/core/access/index.ts", "the-client-needs-no-server"],
  ["src/features/hen/index.ts", "src/features/egg/index.ts", "no-cycles"],
  ["src/features/egg/index.ts", "src/features/hen/index.ts", "no-cycles"],
  ["src/features/one/proper.ts", "src/core/access/index.ts"],
  ["src/features/one/polite.ts", "src/features/two/index.ts"],
  ["src/core/items/query.ts", "node_modules/kysely/index.js"],
];

test("each kind of forbidden import breaks its rule, and a proper one breaks none", async () => {
  const baseDir = mkdtempSync(join(inject("scratch"), "tree"));
  function write(file, text) {
    mkdirSync(join(baseDir, dirname(file)), { recursive: true });
    writeFileSync(join(baseDir, file), text);
  }
  for (const [, to] of IMPORTS) write(to, "export {};");
  for (const [from, to] of IMPORTS) {
    write(from, `import "${to.match(/^node_modules\/(\w+)/)?.[1] ?? `./${relative(dirname(from), to)}`}";`);
  }

  const { tsConfig: _, ...options } = config.options;
  const { output } = await cruise(["src"], { ...options, baseDir, validate: true, ruleSet: config });

  const broken = output.modules.flatMap(({ source, dependencies }) =>
    dependencies.flatMap(({ rules = [] }) => rules.map(({ name }) => `${source}: ${name}`)),
  );
  expect(broken.sort()).toEqual(IMPORTS.flatMap(([from, , rule]) => (rule ? `${from}: ${rule}` : [])).sort());
});
