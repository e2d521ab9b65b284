// Fetches a feed. Whoever adds one chooses where the server connects to, so each connection is checked.
import { lookup as resolve } from "node:dns";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { invalid, messageOf, Refusal } from "../values/errors.ts";
import { formatDuration, SECOND } from "../values/time.ts";
import { limited, overLimit } from "./bytes.ts";
import { privateAddressRefusal } from "./public-address.ts";

/** The headers that identify the last answer, so that the feed's server need not send the same content again. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface DownloadRequest {
  url: string;
  /** Sent to the URL's own origin, and to no other. */
  headers: Record<string, string>;
  validators: Validators;
  mayReach(address: string): boolean;
  maxBytes: number;
  /** For the whole download, in milliseconds. */
  timeLimit: number;
  signal?: AbortSignal;
}

export interface Download {
  validators: Validators;
  /** Absent if the feed has not changed. */
  body?: AsyncIterable<Buffer>;
}

const MAX_REDIRECTS = 5;
const MAX_SILENCE = 30 * SECOND;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/**
 * The socket connects to the addresses that this checks, so a name cannot resolve to one address for the check and
 * another for the request.
 */
const guardedLookup =
  (mayReach: DownloadRequest["mayReach"]): LookupFunction =>
  (host, options, done) =>
    resolve(host, { ...options, all: true }, (error, addresses) => {
      const [first] = addresses ?? [];
      if (error || !first) done(error, []);
      else if (!addresses.every(({ address }) => mayReach(address))) done(privateAddressRefusal(host), []);
      else if (options.all) done(null, addresses);
      else done(null, first.address, first.family);
    });

function send(url: URL, headers: Record<string, string>, { mayReach }: DownloadRequest, signal: AbortSignal) {
  const literal = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(literal) && !mayReach(literal)) throw privateAddressRefusal(literal);
  return new Promise<IncomingMessage>((answered, failed) => {
    const options = { headers, signal, agent: false, lookup: guardedLookup(mayReach), timeout: MAX_SILENCE };
    let response: IncomingMessage | undefined;
    const request = (url.protocol === "https:" ? https : http).get(url, options, (message) => {
      response = message;
      answered(message);
    });
    request.on("error", failed).on("timeout", () => {
      (response ?? request).destroy(invalid(`The feed sent nothing for ${formatDuration(MAX_SILENCE)}.`));
    });
  });
}

function redirectTarget(from: URL, { headers: { location = "" } }: IncomingMessage): URL {
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!to || !/^https?:$/.test(to.protocol)) throw invalid("The feed redirects to something that is not an HTTP URL.");
  if (from.protocol === "https:" && to.protocol === "http:") throw invalid("The feed redirects from HTTPS to HTTP.");
  return to;
}

async function follow(request: DownloadRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const { etag, lastModified } = request.validators;
  const common = {
    "user-agent": "threatkeep",
    "accept-encoding": "gzip",
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  let url = new URL(request.url);
  const { origin } = url;
  let hasLeft = false;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    hasLeft ||= url.origin !== origin;
    const response = await send(url, hasLeft ? common : { ...common, ...request.headers }, request, signal);
    if (!REDIRECTS.has(response.statusCode ?? 0)) return response;
    response.destroy();
    url = redirectTarget(url, response);
  }
  throw invalid(`The feed redirects more than ${MAX_REDIRECTS} times.`);
}

/**
 * Every failure of the feed becomes a refusal that names the cause. It never names the URL, which may contain a key.
 */
export async function download<T>(request: DownloadRequest, use: (download: Download) => Promise<T>): Promise<T> {
  const timeout = AbortSignal.timeout(request.timeLimit);
  const signal = request.signal ? AbortSignal.any([timeout, request.signal]) : timeout;
  const explain = (what: string, error: unknown) => {
    if (error instanceof Refusal || request.signal?.aborted) return error;
    if (timeout.aborted) return invalid(`The feed took longer than the limit of ${formatDuration(request.timeLimit)}.`);
    return invalid(`${what}: ${messageOf(error).split("\n")[0] || (error as NodeJS.ErrnoException).code}.`);
  };
  const response = await follow(request, signal).catch((error) => {
    throw explain("The feed could not be reached", error);
  });
  async function* body() {
    try {
      yield* limited(response, request.maxBytes, "The feed");
    } catch (error) {
      throw explain("The feed's download was interrupted", error);
    }
  }
  try {
    const { statusCode = 0, headers } = response;
    const { etag, lastModified } = request.validators;
    if (statusCode === 304 && (etag || lastModified)) return await use({ validators: request.validators });
    if (statusCode !== 200 && statusCode !== 204) {
      throw invalid(`The feed answered with the status ${statusCode} ${http.STATUS_CODES[statusCode] ?? "(unknown)"}.`);
    }
    if (Number(headers["content-length"]) > request.maxBytes) throw overLimit("The feed", request.maxBytes);
    return await use({ validators: { etag: headers.etag, lastModified: headers["last-modified"] }, body: body() });
  } finally {
    response.destroy();
  }
}
