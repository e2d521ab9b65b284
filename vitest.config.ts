import { defineConfig } from "vitest/config";
import { findChromium } from "./test/support/chromium.ts";
import { findPostgres } from "./test/support/postgres.ts";

const hasPostgres = findPostgres() !== undefined;
if (!hasPostgres && process.env.CI) throw new Error("CI skips nothing, and PostgreSQL's initdb was not found.");
if (!hasPostgres) console.warn("SKIPPED: every test on PostgreSQL, whose initdb was not found. SQLite's tests run.");

const hasChromium = findChromium() !== undefined;
if (!hasChromium && process.env.CI) throw new Error("CI skips nothing, and Chromium was not found.");
if (!hasChromium) console.warn("SKIPPED: every browser test. Put chromium on the PATH, or name it in CHROMIUM.");

// The timeouts only end a hung run: no test measures time.
const patience = { testTimeout: 600_000, hookTimeout: 600_000 };
const onBothEngines = { include: ["test/api/**/*.test.ts"], ...patience };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: "unit", include: ["test/{console,model,jobs,formats,fuzz}/**/*.test.ts"], ...patience } },
      { test: { name: "server", include: ["test/server/**/*.test.ts"], ...patience } },
      { test: { name: "sqlite", ...onBothEngines } },
      ...(hasPostgres
        ? [{ test: { name: "postgres", globalSetup: "test/support/postgres.ts", ...onBothEngines } }]
        : []),
      ...(hasChromium
        ? [{ test: { name: "browser", include: ["test/browser/*.test.ts"], ...patience, testTimeout: 600_000 } }]
        : []),
    ],
  },
});
