// Fetches a feed or a warning list: redirects, conditional requests, limits, and failures in plain words.
import { STATUS_CODES } from "node:http";
import { unescape as unescapeUrl } from "node:querystring";
import { invalid, messageOf, Refusal } from "../values/errors.ts";
import { DAY, formatDuration, SECOND } from "../values/time.ts";
import { limited, overLimit } from "./bytes.ts";
import { type AddressGuard, MAX_SILENCE, type Response, send } from "./outgoing.ts";

/** The headers that identify the last answer, so that the publisher need not send the same content again. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface DownloadRequest extends AddressGuard {
  url: string;
  /** Sent to the URL's own origin, and to no other. */
  headers: Record<string, string>;
  /** Makes the request a POST. */
  body?: string;
  validators: Validators;
  maxBytes: number;
  /** For the whole download, in milliseconds. */
  timeLimit: number;
  /** What refusals call the thing that is fetched, such as "The feed". */
  subject: string;
  signal?: AbortSignal;
}

export interface Download {
  validators: Validators;
  /** Absent if the content has not changed. */
  body?: AsyncIterable<Buffer>;
  /** The answer has neither a length nor chunks, so a lost connection looks the same as its end. */
  mayBeCutOff?: boolean;
  header(name: string): string | undefined;
}

/** The publisher answered with an error. */
export class StatusRefusal extends Refusal {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super("invalid", message);
  }
}

/** A failed download whose publisher said how many milliseconds to wait. */
export class RetryLater extends Refusal {
  constructor(
    message: string,
    readonly delay: number,
  ) {
    super("invalid", `${message} It asks to be left alone for ${formatDuration(delay)}.`);
  }
}

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** 203 is what a proxy or a cache may make of a 200. */
const SUCCESSES = new Set([200, 203, 204]);
export const LONGEST_RETRY_DELAY = 7 * DAY;

const headerOf = ({ headers }: Response, name: string) => [headers[name]].flat()[0];

function redirectTarget(from: URL, response: Response, subject: string): URL {
  const location = headerOf(response, "location");
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!to || !/^https?:$/.test(to.protocol))
    throw invalid(`${subject} redirects to something that is not an HTTP URL.`);
  if (from.protocol === "https:" && to.protocol === "http:") throw invalid(`${subject} redirects from HTTPS to HTTP.`);
  return to;
}

export function credentialsIn({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescapeUrl(`${username}:${password}`)).toString("base64")}` };
}

async function follow(request: DownloadRequest, signal: AbortSignal): Promise<Response> {
  const { etag, lastModified } = request.validators;
  const common = {
    "user-agent": "threatkeep",
    "accept-encoding": "gzip",
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  const start = new URL(request.url);
  let [url, hasLeft] = [start, false];
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    hasLeft ||= url.origin !== start.origin;
    const own = hasLeft ? credentialsIn(url) : { ...credentialsIn(start), ...credentialsIn(url), ...request.headers };
    const response = await send(url, { headers: { ...common, ...own }, body: request.body }, request, signal);
    if (!REDIRECTS.has(response.statusCode)) return response;
    response.body.destroy();
    url = redirectTarget(url, response, request.subject);
  }
  throw invalid(`${request.subject} redirects more than ${MAX_REDIRECTS} times.`);
}

/** `Retry-After` is a number of seconds, or a date on the publisher's own clock. */
function retryDelay(response: Response): number {
  const written = headerOf(response, "retry-after")?.trim() ?? "";
  const now = Date.parse(headerOf(response, "date") ?? "") || Date.now();
  const seconds = /^\d+$/.test(written) ? Number(written) : Math.ceil((Date.parse(written) - now) / SECOND);
  return Math.min(seconds * SECOND, LONGEST_RETRY_DELAY);
}

export function statusRefusal(response: Response, subject: string): Refusal {
  const { statusCode } = response;
  const message = `${subject} answered with the status ${statusCode} ${STATUS_CODES[statusCode] ?? "(unknown)"}.`;
  const delay = retryDelay(response);
  return delay > 0 ? new RetryLater(message, delay) : new StatusRefusal(message, statusCode);
}

export function causeOf(error: unknown): string {
  const [message = ""] = messageOf(error).split("\n");
  const proxyStatus = /^Proxy .*?\((\d+)\)/.exec(message)?.[1];
  if (proxyStatus)
    return `the proxy answered with the status ${proxyStatus} ${STATUS_CODES[proxyStatus] ?? "(unknown)"}`;
  const { code = "" } = Object(error) as NodeJS.ErrnoException;
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code))
    return `${message}. To trust its certificate, start the server with that file named in NODE_EXTRA_CA_CERTS`;
  return message || String(code);
}

/** Every failure of the publisher becomes a refusal that names the cause. It never names the URL, which may hold a key. */
export async function download<T>(request: DownloadRequest, use: (download: Download) => Promise<T>): Promise<T> {
  const { subject, validators, maxBytes, timeLimit } = request;
  const [timeout, finished] = [AbortSignal.timeout(timeLimit), new AbortController()];
  const signal = AbortSignal.any([timeout, finished.signal, ...(request.signal ? [request.signal] : [])]);
  const explain = (what: string, error: unknown) => {
    if (error instanceof Refusal || request.signal?.aborted) return error;
    if (timeout.aborted) return invalid(`${subject} took longer than the limit of ${formatDuration(timeLimit)}.`);
    if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test((error as NodeJS.ErrnoException).code ?? "")) {
      return invalid(`${subject} sent nothing for ${formatDuration(MAX_SILENCE)}.`);
    }
    return invalid(`${what}: ${causeOf(error)}.`);
  };
  async function* bodyOf(response: Response) {
    try {
      yield* limited(response.body, maxBytes, subject);
    } catch (error) {
      throw explain(`${subject}'s download was interrupted`, error);
    }
  }
  try {
    const response = await follow(request, signal).catch((error) => {
      throw explain(`${subject} could not be reached`, error);
    });
    const header = (name: string) => headerOf(response, name);
    if (response.statusCode === 304 && (validators.etag || validators.lastModified))
      return await use({ validators, header });
    if (!SUCCESSES.has(response.statusCode)) throw statusRefusal(response, subject);
    const length = header("content-length");
    if (Number(length) > maxBytes) throw overLimit(subject, maxBytes);
    return await use({
      header,
      validators: { etag: header("etag"), lastModified: header("last-modified") },
      body: bodyOf(response),
      mayBeCutOff: length === undefined && !/chunked/i.test(header("transfer-encoding") ?? ""),
    });
  } finally {
    finished.abort();
  }
}
