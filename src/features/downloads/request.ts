// Where a feed or a warning list is fetched from. A key may be in the URL or in a header, so both are stored encrypted.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { isIP } from "node:net";
import type { Actor } from "../../core/access/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { hostOf } from "../../io/outgoing.ts";
import { isPublicAddress, privateAddressRefusal } from "../../io/public-address.ts";
import { invalid } from "../../values/errors.ts";
import { allOptional, duration, listOf, scalar } from "../../values/fields.ts";
import { SECOND } from "../../values/time.ts";

export const urlField = scalar(
  "an http or https URL of at most 4000 characters",
  { type: "string", format: "uri" },
  (input) => {
    const url = typeof input === "string" && input.length <= 4000 && URL.canParse(input) ? new URL(input) : undefined;
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  },
);

/** Any text passes here, since a refusal of the schema would repeat the key. `readHeaders` checks it. */
const headerLine = scalar('text such as "Auth-Key: 123"', { type: "string" }, (input) => String(input));

/** The fields that go with a URL. */
export const requestFields = allOptional({
  every: duration.refine((interval) => interval >= SECOND, "at least 1s"),
  header: listOf(headerLine, 20),
});

const OWN_HEADERS =
  /^(host|connection|keep-alive|upgrade|te|expect|range|content-length|transfer-encoding|accept-encoding|if-.*)$/;

/** From lines such as "Auth-Key: 123", with the names in lower case. */
function readHeaders(lines: readonly string[]): Record<string, string> {
  const entries = lines.map((text, index) => {
    const [, written = "", value = ""] = /^([^:]*):(.*)$/s.exec(text.length > 8000 ? "" : text) ?? [];
    const name = written.trim().toLowerCase();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value.trim());
    } catch {
      throw invalid(`Header ${index + 1} must be one line with a name, a colon and a value, such as "Auth-Key: 123".`);
    }
    if (OWN_HEADERS.test(name)) throw invalid(`The header ${name} is set by the server, so it cannot be given.`);
    return [name, value.trim()];
  });
  return Object.fromEntries(entries);
}

/** A name can only be checked when it is connected to. An address can be refused at once. */
export function checkReachable({ directory }: Actor, url: string): void {
  const host = hostOf(new URL(url));
  if (isIP(host) && !isPublicAddress(host) && !directory.setting("feedsAllowPrivate")) {
    throw privateAddressRefusal(host);
  }
}

export const openRequest = ({ secrets }: Store, sealed: string): { url: string; headers: Record<string, string> } =>
  JSON.parse(secrets.open(sealed));

/** Gives the request in its encrypted form. */
export function newRequest(actor: Actor, url: string, header: readonly string[] = []): string {
  checkReachable(actor, url);
  return actor.store.secrets.seal(JSON.stringify({ url, headers: readHeaders(header) }));
}

export function changedRequest(actor: Actor, sealed: string, { url, header }: { url?: string; header?: string[] }) {
  const stored = openRequest(actor.store, sealed);
  if (url) checkReachable(actor, url);
  // Otherwise anyone who may change the URL could have the key sent to a server of their own.
  if (url && !header && new URL(url).origin !== new URL(stored.url).origin && Object.keys(stored.headers).length > 0) {
    throw invalid("The new URL is on another server, so give the headers again, or remove them.");
  }
  return actor.store.secrets.seal(
    JSON.stringify({ url: url ?? stored.url, headers: header ? readHeaders(header) : stored.headers }),
  );
}

/**
 * Hides the password and the query's values, which may be keys. The path may be one too, so only someone who manages
 * the download sees it.
 */
export function shownUrl(url: string, isManager: boolean): string {
  const { origin, pathname, username, password, searchParams } = new URL(url);
  if (!isManager) return origin;
  const query = [...searchParams].map(([name, value]) => (value ? `${name}=***` : "***")).join("&");
  return origin.replace("//", username || password ? "//***@" : "//") + pathname + (query && `?${query}`);
}
