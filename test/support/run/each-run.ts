// Vitest runs this once, before any worker starts.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isFullRun } from "./full-run.ts";

export default function setup(project) {
  const scratch = mkdtempSync(join(tmpdir(), "threatkeep-test-"));
  project.provide("scratch", scratch);
  return () => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    if (!isFullRun && process.env.npm_lifecycle_event === "test") {
      console.warn(
        "NOT RUN: the tests on PostgreSQL, the longest tests, and most of each sweep. FULL_TESTS=1 npm test runs them too.",
      );
    }
  };
}
