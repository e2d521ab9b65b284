// One outgoing request, sent directly or through a proxy. Whoever adds a feed chooses where the server connects to, so
// the address is checked each time.
import dns from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";
import { invalid, Refusal } from "../values/errors.ts";
import { SECOND } from "../values/time.ts";
import { privateAddressRefusal } from "./public-address.ts";

export interface AddressGuard {
  mayReach(address: string): boolean;
  /** Leaves it to a proxy to resolve and check host names. An address in a URL is checked here all the same. */
  trustsProxy?: boolean;
  /** Is given the addresses that a name has, before one of them is connected to, and may refuse. */
  approve?(addresses: string[]): Promise<void>;
}

export type Response = Dispatcher.ResponseData;

export const MAX_SILENCE = 30 * SECOND;

export const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");

async function checkedAddresses(host: string, { mayReach, approve }: AddressGuard) {
  const addresses = await dns.lookup(host, { all: true });
  if (!addresses.every(({ address }) => mayReach(address))) throw privateAddressRefusal(host);
  await approve?.(addresses.map(({ address }) => address));
  return addresses;
}

/**
 * The socket connects to the addresses that this checks, so a name cannot resolve to one address for the check and
 * another for the request.
 */
export const guardedLookup =
  (guard: AddressGuard): LookupFunction =>
  (host, { all }, done) =>
    checkedAddresses(host, guard).then(
      (addresses) => (all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family)),
      (error) => done(error, []),
    );

/**
 * The origin to ask a proxy for. The proxy would resolve a name again, and might get another address. Over HTTPS the
 * certificate ties the server to its name. Over plain HTTP nothing does, so the proxy is given the checked address.
 */
async function checkedOrigin(url: URL, guard: AddressGuard): Promise<string> {
  const host = hostOf(url);
  if (guard.trustsProxy || isIP(host)) return url.origin;
  const addresses = await checkedAddresses(host, guard).catch((error) => {
    if (error instanceof Refusal) throw error;
    throw invalid(
      `This server cannot resolve ${host} (${error.code}), so it cannot check that the address is public. If the proxy refuses private addresses itself, an instance administrator can turn on the setting feedsTrustProxy.`,
    );
  });
  const { address, family } = addresses.find((one) => one.family === 4) ?? addresses[0] ?? {};
  if (url.protocol === "https:") return url.origin;
  return `http://${family === 6 ? `[${address}]` : address}:${url.port || 80}`;
}

function proxyFor(url: URL): string | undefined {
  // For "proxy.example:3128", curl and others assume HTTP. The library would assume the scheme of the URL.
  const found = getProxyForUrl(url.href);
  if (!found) return undefined;
  const isSpelledOut = Object.entries(process.env).some(([name, value]) => /_proxy$/i.test(name) && value === found);
  const proxy = isSpelledOut ? found : found.replace(/^https:/, "http:");
  if (URL.canParse(proxy)) return proxy;
  throw invalid("The proxy in the server's environment is not a URL. Write it as http://HOST:PORT.");
}

/**
 * A GET or, with a body, a POST. The connection is closed when `signal` is aborted, which the caller must do once it has
 * read the answer.
 */
export async function send(
  url: URL,
  { headers, body }: { headers: Record<string, string>; body?: string },
  guard: AddressGuard,
  signal: AbortSignal,
): Promise<Response> {
  if (isIP(hostOf(url)) && !guard.mayReach(hostOf(url))) throw privateAddressRefusal(hostOf(url));
  const { Agent, ProxyAgent } = await import("undici");
  const proxy = proxyFor(url);
  const origin = proxy ? await checkedOrigin(url, guard) : url.origin;
  signal.throwIfAborted();
  const patience = { headersTimeout: MAX_SILENCE, bodyTimeout: MAX_SILENCE };
  const agent = proxy
    ? new ProxyAgent({ ...patience, uri: proxy, proxyTunnel: origin !== url.origin })
    : new Agent({ ...patience, connect: { lookup: guardedLookup(guard), timeout: MAX_SILENCE } });
  signal.addEventListener("abort", () => agent.destroy().catch(() => {}), { once: true });
  const [path, method] = [url.pathname + url.search, body === undefined ? "GET" : "POST"];
  const response = await agent.request({ origin, path, method, body, headers: { ...headers, host: url.host } });
  // Closing the connection fails a body that nobody reads. One that is being read still throws to its reader.
  response.body.on("error", () => {});
  return response;
}

/**
 * A `fetch` to a server that an instance administrator has named, which may well be on a private network. It has no
 * address guard, so no address from a feed or a file may reach it. The answer is read whole.
 */
export async function fetchTrusted(url: URL, options: object, maxBytes: number): Promise<globalThis.Response> {
  const { Agent, ProxyAgent, fetch } = await import("undici");
  const proxy = proxyFor(url);
  const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent();
  try {
    const { status, headers, body } = await fetch(url, { ...options, dispatcher });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`the answer is longer than ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    return new globalThis.Response(body && Buffer.concat(chunks), { status, headers: [...headers] });
  } finally {
    await dispatcher.destroy();
  }
}
