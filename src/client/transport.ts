// Sends signed HTTPS requests. Nothing here knows any particular route.
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { RETRY_SECONDS, secondsToWait, spreadOut } from "../values/retry-after.ts";
import { signature } from "../values/signature.ts";

/** The fields of admin.json, or of the JSON that is given when a user is added. */
export interface Credentials {
  url: string;
  accessId: string;
  secretKey: string;
  /** A PEM file to trust in place of the system's authorities. */
  caFile?: string;
  /** The text of such a file, for credentials that must work on another machine. */
  ca?: string;
  /** The name to check the certificate for, if it is not the host of `url`. */
  serverName?: string;
  owner?: string;
  userName?: string;
}

export interface ClientOptions {
  /** The owner of every call that names none. */
  owner?: string;
  /** The word before the signature. The default is SVC. TC asks for the answers that ThreatConnect's SDKs expect. */
  scheme?: "SVC" | "TC";
  /** For how many seconds in all a call waits and tries again when the server asks it to. The default is 120. */
  retrySeconds?: number;
}

export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;

export interface RequestOptions {
  query?: Query;
  /** A buffer or stream is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string | number>;
  /** A request that is sent again with the same key is carried out only once. A random UUID makes a good key. */
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** An answer with a status of 400 or more. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly body?: unknown,
    /** The seconds after which the server asked for the request to be sent again. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** Joins a path, and escapes each value in it: path`/v2/tags/${name}`. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]) =>
  parts.reduce((joined, part, index) => joined + encodeURIComponent(values[index - 1] ?? "") + part);

function failureFrom(status: number, text: string, retryAfter?: number): ApiError {
  try {
    const body = JSON.parse(text);
    return new ApiError(status, body.message ?? body.description ?? `The server answered ${status}.`, body, retryAfter);
  } catch {
    return new ApiError(status, `The server answered ${status}.`, text, retryAfter);
  }
}

/**
 * The client closes an idle connection before the server or a proxy does, since a request sent at that moment is lost.
 * Node.js shortens this time if the server announces a shorter one. It does not limit the wait for an answer.
 */
const MAX_IDLE_MILLISECONDS = 30_000;

export class Transport {
  readonly #agent: Agent;
  readonly #base: URL;

  constructor(
    readonly credentials: Credentials,
    readonly options: ClientOptions = {},
  ) {
    const { url, caFile, serverName } = credentials;
    this.#base = new URL(url);
    const ca = caFile ? readFileSync(caFile) : credentials.ca;
    const trust = ca && { ca, allowPartialTrustChain: true };
    const expectedName = serverName && { servername: serverName };
    this.#agent = new Agent({ keepAlive: true, timeout: MAX_IDLE_MILLISECONDS, ...trust, ...expectedName });
  }

  #target(path: string, query: Query): string {
    const owner = /[?&]owner=/.test(path) ? undefined : (query.owner ?? this.options.owner);
    const pairs = Object.entries({ ...query, owner }).flatMap(([name, value]) =>
      [value ?? []].flat().map((one): [string, string] => [name, String(one)]),
    );
    const search = pairs.length > 0 ? `${path.includes("?") ? "&" : "?"}${new URLSearchParams(pairs)}` : "";
    // Only characters that cannot be sent are escaped. A URL parser would also resolve dots, and change the signed
    // text.
    return `${this.#base.pathname.replace(/\/$/, "")}${path}${search}`.replace(/[^!-~]+|#/g, encodeURIComponent);
  }

  /** Resolves with the answer as a stream, whatever its status. */
  send(
    method: string,
    path: string,
    { query = {}, body, headers, idempotencyKey, signal }: RequestOptions = {},
  ): Promise<IncomingMessage> {
    const { accessId, secretKey } = this.credentials;
    const [target, timestamp] = [this.#target(path, query), String(Math.floor(Date.now() / 1000))];
    const isRaw = body instanceof Readable || body instanceof Uint8Array;
    const payload = isRaw || body === undefined ? body : JSON.stringify(body);
    const allHeaders = {
      timestamp,
      authorization: `${this.options.scheme ?? "SVC"} ${accessId}:${signature(secretKey, target, method, timestamp)}`,
      ...(payload !== undefined && { "content-type": isRaw ? "application/octet-stream" : "application/json" }),
      ...(payload !== undefined && !(payload instanceof Readable) && { "content-length": Buffer.byteLength(payload) }),
      ...(idempotencyKey !== undefined && { "idempotency-key": idempotencyKey }),
      ...headers,
    };
    return new Promise((resolve, reject) => {
      const outgoing = request(
        this.#base,
        { method, path: target, headers: allHeaders, agent: this.#agent, signal },
        resolve,
      ).on("error", reject);
      if (payload instanceof Readable) payload.on("error", (error) => outgoing.destroy(error)).pipe(outgoing);
      else outgoing.end(payload);
    });
  }

  /** The body of a successful answer, inflated if it came gzipped. */
  async stream(method: string, path: string, options?: RequestOptions): Promise<Readable> {
    const response = await this.response(method, path, options);
    return response.headers["content-encoding"] === "gzip" ? response.compose(createGunzip()) : response;
  }

  /** A successful answer, with its headers. A busy server is asked again, and any other answer is an `ApiError`. */
  async response(method: string, path: string, options?: RequestOptions): Promise<IncomingMessage> {
    for (let left = this.options.retrySeconds ?? RETRY_SECONDS; ; ) {
      const response = await this.send(method, path, options);
      const { statusCode: status = 0, headers } = response;
      if (status < 400) return response;
      const seconds = secondsToWait(status, headers["retry-after"]);
      const failure = failureFrom(status, (await buffer(response)).toString(), seconds);
      // A body that was a stream has been used up.
      if (seconds === undefined || seconds > left || options?.body instanceof Readable) throw failure;
      left -= seconds;
      await sleep(spreadOut(seconds), undefined, { signal: options?.signal });
    }
  }

  /** The whole JSON of a successful answer. */
  async request<T = unknown>(method: string, path: string, options?: RequestOptions): Promise<T> {
    return JSON.parse((await buffer(await this.stream(method, path, options))).toString());
  }

  /** The `data` of a successful answer. */
  async data<T>(method: string, path: string, options?: RequestOptions): Promise<T> {
    return (await this.request<{ data: T }>(method, path, options)).data;
  }

  /** Every entry of a list, a page at a time. */
  async *list<T>(path: string, query: Query = {}): AsyncGenerator<T> {
    const resultLimit = 10_000;
    for (let resultStart = 0; ; resultStart += resultLimit) {
      const data = await this.data<object>("GET", path, { query: { ...query, resultStart, resultLimit } });
      const page: T[] = Object.values(data).find(Array.isArray) ?? [];
      yield* page;
      if (page.length < resultLimit) return;
    }
  }

  async all<T>(path: string, query?: Query): Promise<T[]> {
    const entries: T[] = [];
    for await (const entry of this.list<T>(path, query)) entries.push(entry);
    return entries;
  }

  /** Closes the connections that are kept for reuse. */
  close(): void {
    this.#agent.destroy();
  }
}
