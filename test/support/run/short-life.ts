import { execFileSync } from "node:child_process";

const FLAGS = [
  // V8 grows its young heap to this size anyway. Starting there saves about a quarter of a start.
  "--min-semi-space-size=16",
  // Only code that is very hot repays the optimising compiler in a few seconds. V8 has renamed this flag.
  "--interrupt-budget=2000000",
  "--invocation-count-for-turbofan=90000",
];

const known = execFileSync(process.execPath, ["--v8-options"], { encoding: "utf8" });

/** Flags for a Node.js process that lives for seconds and not for weeks. They change its speed, and nothing else. */
export const SHORT_LIFE = FLAGS.filter((flag) => known.includes(`  ${flag.split("=")[0]} (`));
