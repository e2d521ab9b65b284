import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { resolve } from "node:path";
import { createSecureContext } from "node:tls";
import type { Logger } from "pino";
import { messageOf } from "../values/errors.ts";
import { DAY, type Millis, SECOND } from "../values/time.ts";
import type { DataFolder } from "./data-folder.ts";

export interface Certificate {
  cert: string;
  key: string;
  /** What a client must trust. */
  caFile: string;
}

const BEGIN_CERTIFICATE = "-----BEGIN CERTIFICATE-----";

async function selfSigned(): Promise<string> {
  const { generate } = await import("selfsigned");
  const altNames = [
    { type: 2, value: "localhost" } as const,
    { type: 7, ip: "127.0.0.1" } as const,
    { type: 7, ip: "::1" } as const,
  ];
  const made = await generate([{ name: "commonName", value: "threatkeep" }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - DAY),
    notAfterDate: new Date(Date.now() + 3650 * DAY),
    // It is not a certificate authority, so trusting it vouches for this server and for nothing else.
    extensions: [
      { name: "basicConstraints", cA: false, critical: true },
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames },
    ],
  });
  return `${made.private.trim()}\n${made.cert.trim()}\n`;
}

/** The data folder's self-signed certificate. It is created if there is none. */
export async function ownCertificate(folder: DataFolder): Promise<Certificate> {
  // Key and certificate share a file, so that two nodes starting at once cannot mix their pairs.
  if (!folder.read("tls.pem")) folder.write("tls.pem", await selfSigned(), { keepExisting: true });
  const pair = folder.read("tls.pem") ?? "";
  const cert = pair.slice(pair.indexOf(BEGIN_CERTIFICATE));
  if (folder.read("cert.pem") !== cert) folder.write("cert.pem", cert, { mode: 0o644 });
  return { cert, key: pair, caFile: folder.file("cert.pem") };
}

export function readCertificate(certFile: string, keyFile: string): Certificate {
  try {
    const pair = { cert: readFileSync(certFile, "utf8"), key: readFileSync(keyFile, "utf8") };
    createSecureContext(pair);
    return { ...pair, caFile: resolve(certFile) };
  } catch (error) {
    throw new Error(
      `Cannot use --tls-cert and --tls-key: ${messageOf(error)}. Give a PEM certificate and its own key.`,
    );
  }
}

/** A name that the certificate is valid for, if it is not valid for `host`. */
export function nameToVerify({ cert }: Certificate, host: string): string | undefined {
  const parsed = new X509Certificate(cert);
  if (isIP(host) ? parsed.checkIP(host) : parsed.checkHost(host)) return undefined;
  return /DNS:([^,\s]+)/.exec(parsed.subjectAltName ?? "")?.[1]?.replace("*", "threatkeep");
}

export function isSelfSigned({ cert }: Certificate): boolean {
  const parsed = new X509Certificate(cert);
  return parsed.verify(parsed.publicKey);
}

/** The certificate alone, since its file may also hold the private key. */
export const publicPart = ({ cert }: Certificate) => new X509Certificate(cert).toString();

export const expiryOf = ({ cert }: Certificate): Millis => Date.parse(new X509Certificate(cert).validTo);

/**
 * Loads the certificate again every few seconds and on SIGHUP, and passes each new one to `use`. A renewal replaces two
 * files one after the other, so while they do not match, the old pair stays in use.
 */
export function watchCertificate(
  first: Certificate,
  load: () => Promise<Certificate>,
  use: (certificate: Certificate) => void,
  log: Logger,
): void {
  let [inUse, lastProblem] = [first, ""];
  async function reload() {
    try {
      const loaded = await load();
      lastProblem = "";
      if (loaded.cert === inUse.cert) return;
      use(loaded);
      inUse = loaded;
      log.info({ expires: new Date(expiryOf(loaded)) }, "reloaded the certificate");
    } catch (error) {
      if (messageOf(error) !== lastProblem) log.warn({ problem: messageOf(error) }, "kept the old certificate");
      lastProblem = messageOf(error);
    }
  }
  setInterval(reload, 3 * SECOND).unref();
  process.on("SIGHUP", reload);
}
