// Programs of others that some tests check our output with.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished } from "vitest";

const locate = (name) =>
  [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"].map((folder) => join(folder, name)).find(existsSync);

/** Whether a test that needs this program can run. A missing one is said plainly, and fails CI. */
export function hasTool(name) {
  if (locate(name)) return true;
  if (process.env.CI) throw new Error(`CI skips nothing, and ${name} was not found.`);
  console.warn(`SKIPPED: the tests that need ${name}, which was not found.`);
  return false;
}

/** Gives a way to run the program, which must succeed, and get all that it printed. */
export const tool =
  (name) =>
  (...args) => {
    const { status, stdout, stderr } = spawnSync(locate(name), args, { encoding: "utf8" });
    expect(status, stdout + stderr).toBe(0);
    return stdout + stderr;
  };

/** Starts a program that runs until the test ends, and waits until it has printed that it is `ready`. */
export function startTool(name, args, ready) {
  const child = spawn(locate(name), args, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        if (ready.test(output)) resolve(output);
      });
    }
    closed.then(() => reject(new Error(`${name} stopped:\n${output}`)), reject);
  });
}
