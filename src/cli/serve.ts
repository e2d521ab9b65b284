// Starts the server, and stops it cleanly.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { createApp, MAX_HEADER_BYTES } from "../http/app.ts";
import { jobKinds } from "../jobs/kinds.ts";
import { JobRunner } from "../jobs/runner.ts";
import { messageOf } from "../model/errors.ts";
import { SECOND } from "../model/time.ts";
import { install } from "../store/admin/install.ts";
import { openStore } from "../store/store.ts";
import { type Certificate, nameToVerify, ownCertificate, readCertificate } from "./certificate.ts";
import type { DataFolder } from "./data-folder.ts";

export interface ServeOptions {
  host: string;
  port: number;
  httpPort?: number;
  tlsCert?: string;
  tlsKey?: string;
  publicUrl?: string;
  trustProxy?: string[];
  json?: boolean;
}

/** How long requests in flight get to finish at a stop. */
const GRACE = 10 * SECOND;

/** How the commands on this machine reach the server. */
function localAccess(listenHost: string, port: number, certificate: Certificate) {
  const host = ["0.0.0.0", "::"].includes(listenHost) ? "127.0.0.1" : listenHost;
  return {
    url: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    caFile: certificate.caFile,
    serverName: nameToVerify(certificate, host),
  };
}

async function listen(server: Server, host: string, port: number, flag: string): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new Error(`Cannot listen on ${host} port ${port}: ${cause}. Choose another with ${flag} or --host.`);
  }
}

async function close(server: Server): Promise<void> {
  // A kept-alive connection turns idle only when its request ends.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), GRACE);
  await Promise.race([new Promise((done) => server.close(done)), sleep(GRACE + SECOND, undefined, { ref: false })]);
  clearInterval(sweep);
  clearTimeout(deadline);
}

function welcome(folder: DataFolder, url: string): string {
  const data = folder.path === resolve("threatkeep-data") ? "" : ` --data ${JSON.stringify(folder.path)}`;
  return `
threatkeep is running at ${url}

The administrator's key is in ${folder.adminFile}, where the commands find it.
In another terminal, try:

  npx threatkeep api GET /v2/whoami${data}
  npx threatkeep --help

`;
}

/** Resolves when a signal has stopped the server. */
export async function serve(folder: DataFolder, options: ServeOptions): Promise<void> {
  const { host, port, httpPort, tlsCert, tlsKey, publicUrl, trustProxy } = options;
  if (Boolean(tlsCert) !== Boolean(tlsKey))
    throw new Error("--tls-cert and --tls-key go together. Give both or neither.");
  const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  const log = pino({ level: process.env.THREATKEEP_LOG_LEVEL ?? "info", base: undefined }, process.stderr);

  folder.create();
  const certificate = tlsCert && tlsKey ? readCertificate(tlsCert, tlsKey) : await ownCertificate(folder);
  const store = await openStore({ ...folder.database, exclusive: true }, folder.secret());
  const runner = new JobRunner(store, jobKinds, log);
  const servers: Server[] = [];
  try {
    const isFirstStart = await install(store, (admin) =>
      folder.writeAdmin({ ...admin, ...localAccess(host, port, certificate) }),
    );
    const app = createApp({ store, log, tls: { cert: certificate.cert, key: certificate.key }, publicUrl, trustProxy });
    await app.ready();
    await runner.start();

    if (httpPort !== undefined) {
      const plain = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, app.routing);
      servers.push(plain);
      await listen(plain, host, httpPort, "--http-port");
    }
    servers.push(app.server);
    const access = localAccess(host, await listen(app.server, host, port, "--port"), certificate);
    folder.updateAccess(access);
    log.info({ url: access.url, engine: store.engine.name }, "listening");
    const url = publicUrl ?? access.url;
    if (options.json)
      process.stdout.write(`${JSON.stringify({ url: access.url, data: folder.path, firstStart: isFirstStart })}\n`);
    else process.stdout.write(isFirstStart ? welcome(folder, url) : `threatkeep is running at ${url}\n`);

    await stopped;
    log.info("stopping");
  } finally {
    await Promise.all([runner.stop(), ...servers.map(close)]);
    await store.close();
  }
}
