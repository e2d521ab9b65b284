import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../values/errors.ts";
import { SECOND } from "../values/time.ts";

/** How long running requests get to finish when the server stops. */
export const GRACE = 10 * SECOND;

/** Starts listening, and returns the port. `flag` is the option that chose the port, for the error message. */
export async function listen(server: Server, host: string, port: number, flag: string): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new Error(`Cannot listen on ${host} port ${port}: ${cause}. Choose another with ${flag} or --host.`);
  }
}

export async function close(server: Server): Promise<void> {
  // A kept-alive connection turns idle only when its request ends.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE);
  await Promise.race([new Promise((done) => server.close(done)), sleep(GRACE + SECOND, undefined, { ref: false })]);
  clearInterval(sweep);
  clearTimeout(deadline);
}
