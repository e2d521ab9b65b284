// One normaliser per kind of value. Each takes trimmed text without control characters, and gives
// the canonical form, or undefined if the text is not such a value.
import { canonicalAddress, canonicalBlock, canonicalHost, canonicalIPv6, canonicalName } from "./network.ts";

const DEFANGED = /\[(\.|dot|:|:\/\/|\/|@|at)\]|\((\.|dot|@|at)\)|\{(\.|dot|@|at)\}/gi;
const SPELLED: Record<string, string> = { dot: ".", at: "@" };

/** Undoes the marks that keep a value from being clicked, such as `[.]` and `hxxp`. */
export function refang(text: string): string {
  let plain = text;
  // Text that was defanged twice contains "[[.]]". Limiting the passes keeps the time linear in the text's length.
  for (let pass = 0; pass < 3 && /[[({]/.test(plain); pass++) {
    plain = plain.replace(DEFANGED, (mark) => SPELLED[mark.slice(1, -1).toLowerCase()] ?? mark.slice(1, -1));
  }
  return plain.replace(/^h(?:xx|\*\*)p(s?):\/\//i, "http$1://").replace(/^fxp(s?):\/\//i, "ftp$1://");
}

export const toAddress = (text: string) => canonicalAddress(refang(text));
export const toCidr = (text: string) => canonicalBlock(refang(text));
export const toHost = (text: string) => canonicalHost(refang(text));

export function toEmailAddress(text: string): string | undefined {
  const [, local, domain] = /^([^\s@<>()[\],;:"\\]{1,256})@([^@]+)$/.exec(refang(text)) ?? [];
  const host = domain && canonicalHost(domain);
  return host ? `${local?.toLowerCase()}@${host}` : undefined;
}

const URL_PARTS = /^([a-z][a-z0-9+.-]{0,30}):\/\/([^/?#\\]*)(.*)$/is;
const DEFAULT_PORTS = new Map(Object.entries({ http: 80, https: 443, ftp: 21, ws: 80, wss: 443 }));

function splitUrl(url: string) {
  const [, scheme, authority = "", rest = ""] = URL_PARTS.exec(url) ?? [];
  const hostStart = authority.lastIndexOf("@") + 1;
  const [, host, port] = /^(\[[^\]]*\]|[^:]+)(?::(\d{0,5}))?$/.exec(authority.slice(hostStart)) ?? [];
  if (!scheme || !host) return undefined;
  return { scheme: scheme.toLowerCase(), user: authority.slice(0, hostStart), host, port, rest };
}

function urlHost(host: string): string | undefined {
  if (host.startsWith("[")) {
    const address = canonicalIPv6(host.slice(1, -1));
    return address && `[${address}]`;
  }
  // Phishing links may write an address as one number, or in octal or hex. That spelling is part of the indicator.
  const isNumeric = /^(0x[0-9a-f]{1,8}|\d{1,12})(\.(0x[0-9a-f]{1,8}|\d{1,12})){0,3}$/i.test(host);
  if (isNumeric) return URL.canParse(`http://${host}`) ? host.toLowerCase() : undefined;
  return canonicalName(host);
}

/**
 * Normalises only the scheme, the host and a default port. A web server may treat any other difference as another URL.
 */
export function toUrl(text: string): string | undefined {
  const url = splitUrl(refang(text));
  const host = url && urlHost(url.host);
  if (!url || !host || Number(url.port) > 65535) return undefined;
  const port = !url.port || Number(url.port) === DEFAULT_PORTS.get(url.scheme) ? "" : `:${Number(url.port)}`;
  return `${url.scheme}://${url.user}${host}${port}${url.rest}`;
}

/** The name or address that a canonical URL points at, as a browser would read it. */
export function hostOfUrl(url: string): string | undefined {
  const host = splitUrl(url)?.host;
  if (!host) return undefined;
  return canonicalName(host) ?? canonicalAddress(new URL(`http://${host}`).hostname.replace(/^\[|\]$/g, ""));
}

const FRONT_PAGE = /^[^/]+\/\/[^/?#\\]+\/?$/;

const isFrontPage = (url: string) => FRONT_PAGE.test(url);

/** Whether a browser that is given the URL asks for the front page, as it does for "/a/..", "/?" and "/#top". */
export function requestsFrontPage(url: string): boolean {
  const path = /^[^/]+\/\/[^/?#\\]+([^?#]*)\??(?:#|$)/.exec(url)?.[1];
  if (path === undefined || path.length <= 1) return path !== undefined;
  // Only a path that ends in a dot segment can come to nothing.
  return /(\.|%2e)[/\\]?$/i.test(path) && new URL(`http://host${path}`).pathname === "/";
}

/** A front page is the same page with and without its final slash. Any other URL has only one spelling. */
export function otherSpellingOf(url: string): string | undefined {
  if (!isFrontPage(url)) return undefined;
  return url.endsWith("/") ? url.slice(0, -1) : `${url}/`;
}

export const toHash = (length: number) => (text: string) =>
  text.length === length && /^[0-9a-f]+$/i.test(text) ? text.toUpperCase() : undefined;

export function toAsn(text: string): string | undefined {
  const [, high, low] = /^(?:ASN? ?)?(\d{1,10})(?:\.(\d{1,5}))?$/i.exec(text) ?? [];
  if (high === undefined || Number(low) > 65535) return undefined;
  const number = low === undefined ? Number(high) : Number(high) * 65536 + Number(low);
  return number < 2 ** 32 ? `ASN${number}` : undefined;
}

const HIVES = new Map(
  Object.entries({
    HKCR: "HKEY_CLASSES_ROOT",
    HKCC: "HKEY_CURRENT_CONFIG",
    HKCU: "HKEY_CURRENT_USER",
    HKLM: "HKEY_LOCAL_MACHINE",
    HKU: "HKEY_USERS",
  }),
);

export function toRegistryKey(text: string): string | undefined {
  // Regedit's address bar starts with "Computer", and PowerShell puts a colon after the hive.
  const [, written = "", path = ""] = /^(?:Computer\\)?(HK[A-Z_]+):?(\\.*)?$/is.exec(text) ?? [];
  const hive = HIVES.get(written.toUpperCase()) ?? written.toUpperCase();
  if (!hive.startsWith("HKEY_")) return undefined;
  let end = path.length;
  while (end > 0 && /[\\\s]/.test(path.charAt(end - 1))) end--;
  return hive + path.slice(0, end);
}
