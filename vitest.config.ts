import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { findChromium } from "./test/support/run/chromium.ts";
import { isFullRun } from "./test/support/run/full-run.ts";
import { findPostgres } from "./test/support/run/postgres.ts";
import { SHORT_LIFE } from "./test/support/run/short-life.ts";

/** A missing program is reported, and fails CI. */
function isFound(found: unknown, program: string, remedy: string): boolean {
  if (found) return true;
  if (process.env.CI) throw new Error(`CI skips nothing, and ${program} was not found.`);
  console.warn(`SKIPPED: every test that needs ${program}, which was not found. ${remedy}`);
  return false;
}

const wantsPostgres = isFullRun || process.argv.some((word) => /^(--project=)?postgres$/.test(word));
const hasPostgres = wantsPostgres && isFound(findPostgres(), "PostgreSQL", "Put its initdb on the PATH.");
const hasChromium = isFound(findChromium(), "Chromium", "Put it on the PATH, or name it in CHROMIUM.");

// The end of a file's name says what it needs. See docs/development.md.
const [SERVER, ENGINES, BROWSER] = ["server", "engines", "browser"].map((need) => `test/**/*.${need}.test.ts`);

const project = (name, include, options) => ({
  test: {
    name,
    include,
    // A worker keeps its modules and its shared server from one file to the next.
    isolate: false,
    execArgv: SHORT_LIFE,
    setupFiles: "test/support/run/each-file.ts",
    server: { deps: { external: [/in-process\.mjs$/] } },
    // These only end a run that hangs: no test measures time.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    ...options,
  },
});

export default defineConfig({
  test: {
    // One more than the cores, since tests often wait. Each may run a browser, so memory sets the upper limit.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    globalSetup: "test/support/run/each-run.ts",
    // The tests' identity provider warns at each start that it is not fit for production.
    onConsoleLog: (text) => !text.includes("oidc-provider WARNING"),
    projects: [
      project("unit", ["test/**/*.test.ts"], { exclude: [SERVER, ENGINES, BROWSER] }),
      project("sqlite", [SERVER, ENGINES]),
      ...(hasPostgres ? [project("postgres", [ENGINES], { globalSetup: "test/support/run/postgres.ts" })] : []),
      ...(hasChromium ? [project("browser", [BROWSER])] : []),
    ],
  },
});
