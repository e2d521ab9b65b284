// What sslmode allows. It means what it does to psql, but a connection that is less safe than verify-full is reported.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type ConnectionOptions, checkServerIdentity, type SecureVersion, TLSSocket } from "node:tls";
import type { Host, Settings } from "./address.ts";

const MODES = ["disable", "allow", "prefer", "no-verify", "require", "verify-ca", "verify-full"];

/** Where psql looks for a file that the address does not name. */
function usualFile(name: string): string | undefined {
  const file = join(homedir(), ".postgresql", name);
  return existsSync(file) ? file : undefined;
}

function modeOf({ sslmode = "prefer", sslrootcert, channel_binding }: Settings): string {
  if (sslmode === "disable" || sslmode === "no-verify") return sslmode;
  // The driver cannot insist on channel binding. A full check of the certificate keeps out the same impostors.
  const isStrict = !MODES.includes(sslmode) || sslrootcert === "system" || channel_binding === "require";
  return isStrict ? "verify-full" : sslmode;
}

/**
 * The TLS options to try in turn, where false is plain text. The files are read each time, so that a renewed one needs
 * no restart. With `wasVerified`, the host has proved who it is before, and must do so again.
 */
export function tlsAttempts(settings: Settings, { host, name }: Host, wasVerified: boolean) {
  const mode = wasVerified ? "verify-full" : modeOf(settings);
  if (mode === "disable" || host.startsWith("/")) return [false as const];
  const read = (file?: string) => (file ? readFileSync(file) : undefined);
  const certFile = settings.sslcert ?? usualFile("postgresql.crt");
  const rootFile = settings.sslrootcert === "system" ? undefined : (settings.sslrootcert ?? usualFile("root.crt"));
  const bySystem: ConnectionOptions = {
    servername: name,
    cert: read(certFile),
    key: read(certFile && (settings.sslkey ?? usualFile("postgresql.key"))),
    passphrase: settings.sslpassword,
    crl: read(settings.sslcrl),
    minVersion: settings.ssl_min_protocol_version as SecureVersion | undefined,
  };

  const attempts: (ConnectionOptions | false)[] = [];
  if (mode === "no-verify" || (!rootFile && !mode.startsWith("verify"))) {
    attempts.push({ ...bySystem, rejectUnauthorized: false });
  } else {
    const anyName = mode !== "verify-full" && { checkServerIdentity: () => undefined };
    if (rootFile) attempts.push({ ...bySystem, ca: read(rootFile), ...anyName });
    // Anyone can get a certificate from a public authority, so with those the name is checked in every mode.
    if (!rootFile || !settings.sslrootcert) attempts.push(bySystem);
  }
  return mode === "allow" || mode === "prefer" ? [...attempts, false as const] : attempts;
}

/** How a connection falls short of verify-full, if it does. */
export function weaknessOf(stream: unknown, { host, name = host }: Host): string | undefined {
  if (!(stream instanceof TLSSocket)) return "is not encrypted";
  if (!stream.authorized) return `has a certificate that could not be verified (${stream.authorizationError})`;
  return checkServerIdentity(name, stream.getPeerCertificate()) && "has a certificate for another name";
}

/** Whether the address asks for TLS without saying that an unverified server will do. */
export const expectsSafety = ({ sslmode = "disable", uselibpqcompat }: Settings, { host }: Host) =>
  !["disable", "no-verify"].includes(sslmode) && uselibpqcompat !== "true" && !host.startsWith("/");
