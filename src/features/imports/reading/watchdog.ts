// A thread of the reading process, which ends that process when it has too much memory or has lost its server.
// V8's own limit does not count buffers, and the reading thread may be too busy to look.
import { workerData } from "node:worker_threads";

const [maxMemory, server] = [workerData as number, process.ppid];

setInterval(() => {
  if (process.memoryUsage.rss() > maxMemory || process.ppid !== server) process.kill(process.pid, "SIGKILL");
}, 50);
