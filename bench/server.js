// The built server as a process, and what the operating system says about it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "../dist/client/index.js";

const command = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

/** A process that has just ended counts as nothing. */
function kibibytes(pid, field) {
  try {
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  } catch {
    return 0;
  }
}

/** Linux counts hundredths of a second in four fields: two for the process, and two for its children that have ended. */
function cpuSecondsOf(pid, fieldCount = 4) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 11 + fieldCount).reduce((sum, ticks) => sum + ticks / 100, 0);
}

export async function startServer(scratch) {
  const [data, log] = [join(scratch, "data"), join(scratch, "server.log")];
  const args = [command, "serve", "--data", data, "--port", "0", "--json"];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", openSync(log, "a")] });
  const [ready] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  if (!Buffer.isBuffer(ready)) throw new Error(`The server did not start: ${readFileSync(log, "utf8")}`);
  const status = `/proc/${child.pid}/status`;
  const readers = () => readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
  return {
    data,
    client: Client.fromFile(join(data, "admin.json")),
    diskBytes: () => readdirSync(data).reduce((sum, name) => sum + statSync(join(data, name)).size, 0),
    cpuSeconds: () => cpuSecondsOf(child.pid, 2),
    /** Undefined where there is no /proc. */
    peakMebibytes: () =>
      existsSync(status) ? /VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))[1] / 1024 : undefined,
    /** Now. The program's code is counted once, since the processes share it. */
    mebibytesWithReaders() {
      const own = kibibytes(child.pid, "VmRSS");
      return readers().reduce((sum, pid) => sum + kibibytes(pid, "RssAnon"), own) / 1024;
    },
    cpuSecondsWithReaders: () => [child.pid, ...readers()].reduce((sum, pid) => sum + cpuSecondsOf(pid), 0),
    async stop() {
      if (child.kill()) await once(child, "exit");
    },
  };
}
