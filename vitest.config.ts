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

// The end of a file's name says what it needs. See docs/development.md.
const [SERVER, ENGINES, BROWSER] = ["server", "engines", "browser"].map((need) => `test/**/*.${need}.test.ts`);

const project = (name, include, options) => ({ test: { name, include, ...patience, ...options } });

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", ["test/**/*.test.ts"], { exclude: [SERVER, ENGINES, BROWSER] }),
      project("sqlite", [SERVER, ENGINES]),
      ...(hasPostgres ? [project("postgres", [ENGINES], { globalSetup: "test/support/postgres.ts" })] : []),
      ...(hasChromium ? [project("browser", [BROWSER])] : []),
    ],
  },
});
