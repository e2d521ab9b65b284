import { spawnSync } from "node:child_process";

/** Whether a test that needs this program can run. A missing one is said plainly, and fails CI. */
export function hasTool(name) {
  if (!spawnSync(name, ["--help"], { stdio: "ignore" }).error) return true;
  if (process.env.CI) throw new Error(`CI skips nothing, and ${name} was not found.`);
  console.warn(`SKIPPED: the tests that need ${name}, which was not found.`);
  return false;
}
