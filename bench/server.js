// The built server as a process, and what the operating system says about it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "../dist/client/index.js";

const command = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

export async function startServer(scratch) {
  const [data, log] = [join(scratch, "data"), join(scratch, "server.log")];
  const args = [command, "serve", "--data", data, "--port", "0", "--json"];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", openSync(log, "a")] });
  const [ready] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  if (!Buffer.isBuffer(ready)) throw new Error(`The server did not start: ${readFileSync(log, "utf8")}`);
  const status = `/proc/${child.pid}/status`;
  return {
    data,
    client: Client.fromFile(join(data, "admin.json")),
    diskBytes: () => readdirSync(data).reduce((sum, name) => sum + statSync(join(data, name)).size, 0),
    /** Undefined where there is no /proc. */
    peakMebibytes: () =>
      existsSync(status) ? /VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))[1] / 1024 : undefined,
    async stop() {
      if (child.kill()) await once(child, "exit");
    },
  };
}
