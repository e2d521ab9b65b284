// Starts the server, and stops it cleanly.

import { once } from "node:events";
import type { Server } from "node:http";
import type { Server as TlsServer } from "node:https";
import { isIPv6 } from "node:net";
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { createApp, plainListener } from "../api/app.ts";
import { NodeHealth } from "../api/http/node-health.ts";
import { JobRunner } from "../core/jobs/index.ts";
import { openStore } from "../core/storage/index.ts";
import { isUnwritable } from "../db/outage.ts";
import { administratorKey, auditCountedFailures, install } from "../features/accounts/index.ts";
import { jobKinds } from "../features/job-kinds.ts";
import { SECOND } from "../values/time.ts";
import {
  type Certificate,
  expiryOf,
  isSelfSigned,
  nameToVerify,
  ownCertificate,
  publicPart,
  readCertificate,
  watchCertificate,
} from "./certificate.ts";
import { inviteAdministrator } from "./console-link.ts";
import type { Access, DataFolder } from "./data-folder.ts";
import { close, GRACE, listen } from "./listeners.ts";
import { createLog } from "./log.ts";

export interface ServeOptions {
  host: string;
  port: number;
  httpPort?: number;
  tlsCert?: string;
  tlsKey?: string;
  publicUrl?: string;
  trustProxy?: string[];
  clientTimeout: number;
  json?: boolean;
}

function localAccess(listenHost: string, port: number, certificate: Certificate): Access {
  const host = ["0.0.0.0", "::"].includes(listenHost) ? "127.0.0.1" : listenHost;
  return {
    url: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    caFile: certificate.caFile,
    serverName: nameToVerify(certificate, host),
  };
}

function welcome(folder: DataFolder, url: string): string {
  return `
threatkeep is running at ${url}

The administrator's key is in ${folder.adminFile}, where the commands find it.
In another terminal, try:

  npx threatkeep api GET /v2/whoami${folder.option}
  npx threatkeep --help

`;
}

function metricsToken(): string | undefined {
  const token = process.env.THREATKEEP_METRICS_TOKEN?.trim();
  if (!token || token.length >= 16) return token;
  throw new Error('THREATKEEP_METRICS_TOKEN must have at least 16 characters. Make one with "openssl rand -hex 32".');
}

/** A server on a full disk can still serve reads, so a write that it can do without must not stop its start. */
async function ifThereIsRoom<T>(log: Logger, purpose: string, write: () => T): Promise<Awaited<T> | undefined> {
  try {
    return await write();
  } catch (err) {
    if (!isUnwritable(err) && !["ENOSPC", "EDQUOT", "EFBIG"].includes(Object(err).code)) throw err;
    log.warn({ err }, `could not ${purpose}; restart the server once it can write`);
    return undefined;
  }
}

/**
 * Resolves at the first signal to stop. Work that does not end in time is abandoned, which leases and transactions make
 * safe.
 */
async function stopSignal(log: Logger): Promise<void> {
  process.on("uncaughtException", (err) => {
    log.fatal({ err }, "crashed");
    process.exit(1);
  });
  await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  // A process group's signal can arrive twice: once directly, and once through npx.
  process.on("SIGTERM", () => {}).on("SIGINT", () => {});
  log.info("stopping");
  setTimeout(
    () => {
      log.warn("stopped without waiting any longer");
      process.exit();
    },
    GRACE + 5 * SECOND,
  ).unref();
}

/** Resolves when a signal has stopped the server. `onceListening` takes the place of the usual greeting. */
export async function serve(
  folder: DataFolder,
  options: ServeOptions,
  onceListening?: (url: string) => Promise<void>,
): Promise<void> {
  const { host, port, httpPort, tlsCert, tlsKey, publicUrl, trustProxy, clientTimeout } = options;
  if (Boolean(tlsCert) !== Boolean(tlsKey))
    throw new Error("--tls-cert and --tls-key must be used together. Give both or neither.");
  const [log, token, isNewFolder] = [createLog(), metricsToken(), folder.isEmpty];
  const stopped = stopSignal(log);
  // On a machine with memory to spare, V8 would let garbage grow to three times the live heap.
  setFlagsFromString("--heap-growing-percent=75");
  // V8 would take the objects of a chunk for long-lived, and make them in the part of the heap that is dear to clear.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // With few cores, the collector's helper threads only take one away from the database.
  if (availableParallelism() < 4) setFlagsFromString("--no-parallel-scavenge");

  folder.create();
  const loadCertificate = async () => (tlsCert && tlsKey ? readCertificate(tlsCert, tlsKey) : ownCertificate(folder));
  let certificate = await loadCertificate();
  const store = await openStore(
    {
      ...folder.database,
      exclusive: true,
      reportUpgrade: (progress) => log.info(progress),
      warn: (warning) => log.warn(warning),
    },
    folder.secret(),
  );
  const runner = new JobRunner(store, jobKinds, log);
  const servers: Server[] = [];
  try {
    const firstAccess = localAccess(host, port, certificate);
    const isFirstStart = await install(store, (key) => folder.writeAdmin({ ...key, ...firstAccess }));
    // This is an additional node, which was given the encryption key.
    if (isNewFolder && !folder.admin())
      folder.writeAdmin({ ...administratorKey(await store.directory()), ...firstAccess });

    const health = new NodeHealth(store, runner);
    const metrics = token
      ? (await import("../api/http/prometheus.ts")).createMetrics(store, health, token, () => expiryOf(certificate))
      : undefined;
    const tls = { cert: certificate.cert, key: certificate.key };
    const describeNode = (name: string) => ({
      // Behind a proxy, clients meet the proxy's certificate.
      ...(!trustProxy &&
        isSelfSigned(certificate) && { ca: publicPart(certificate), serverName: nameToVerify(certificate, name) }),
      adminFileUser: folder.admin()?.userName,
    });
    const app = createApp({ store, log, tls, publicUrl, trustProxy, clientTimeout, health, metrics, describeNode });
    await app.ready();
    await runner.start();

    if (httpPort !== undefined) {
      const plain = plainListener(app, clientTimeout);
      servers.push(plain);
      await listen(plain, host, httpPort, "--http-port");
    }
    servers.push(app.server);
    const chosenPort = await listen(app.server, host, port, "--port");
    const access = localAccess(host, chosenPort, certificate);
    await ifThereIsRoom(log, "note this address in the data folder", () => folder.updateAccess(access));
    const switchTo = (renewed: Certificate) => {
      (app.server as TlsServer).setSecureContext({ cert: renewed.cert, key: renewed.key });
      certificate = renewed;
      folder.updateAccess(localAccess(host, chosenPort, renewed));
    };
    watchCertificate(certificate, loadCertificate, switchTo, log);

    log.info({ url: access.url, engine: store.engineName }, "listening");
    const url = publicUrl ?? access.url;
    if (onceListening) return await Promise.race([stopped, onceListening(url).then(() => stopped)]);
    const invite = () => inviteAdministrator(store, folder, url, process.stdout.isTTY && !options.json);
    const invitation = (await ifThereIsRoom(log, "make the link that sets the console password", invite)) ?? "";
    if (options.json)
      process.stdout.write(`${JSON.stringify({ url: access.url, data: folder.path, firstStart: isFirstStart })}\n`);
    else process.stdout.write((isFirstStart ? welcome(folder, url) : `threatkeep is running at ${url}\n`) + invitation);
    await stopped;
  } finally {
    await Promise.all([runner.stop(), ...servers.map(close)]);
    await auditCountedFailures(store);
    await store.close();
  }
}
