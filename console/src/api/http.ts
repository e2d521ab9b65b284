// Every call to the server. Failures become errors whose messages are fit to show.
import { wordReports } from "../../../src/values/options.ts";
import { RETRY_SECONDS, secondsToWait, spreadOut } from "../../../src/values/retry-after.ts";
import { idempotencyKeyFor } from "./attempts.ts";
import { asField, inPlainWords } from "./wording.ts";

export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;
export type Method = "GET" | "POST" | "PUT" | "DELETE";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The answer to a request whose idempotency key has been used for another. */
export const KEY_WAS_USED = 422;

class SessionEnded extends ApiError {
  constructor() {
    super(403, "Your session had ended, so this was not done. Try again.");
  }
}

/** The failure says nothing about what was asked for, so what is on the screen may stay. */
export const isPassing = (error: unknown) =>
  error instanceof SessionEnded ||
  (error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500));

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let csrfToken = "";
export function setCsrfToken(token: string): void {
  csrfToken = token;
}

/** Fetches the session again, and says whether the same user is still signed in. */
let isStillSignedIn = async () => true;
export function setSessionCheck(check: typeof isStillSignedIn): void {
  isStillSignedIn = check;
}

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, given]) =>
    [given ?? []].flat().flatMap((value) => (value === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/**
 * A browser drops the segments "." and "..", however they are escaped, and the API has routes of its own at
 * ".../deleted". Adding a final space, which the server trims, avoids both problems.
 */
const segment = (value: string | number) =>
  encodeURIComponent(String(value).toWellFormed()) + (/^(\.\.?|deleted)$/i.test(String(value)) ? "%20" : "");

/** A template for paths, which escapes each value as one segment. */
export const path = (words: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw(words, ...values.map(segment));

async function failureOf(response: Response): Promise<ApiError> {
  const { status } = response;
  if (status === KEY_WAS_USED) {
    return new ApiError(
      status,
      "Your earlier try did reach the server, and was saved as it was then. Press the button again only if you want this as well.",
    );
  }
  const { message }: { message?: string } = await response.json().catch(() => ({}));
  return new ApiError(status, message ? inPlainWords(message) : `The server answered with status ${status}.`);
}

/** A server that is busy with other large requests has done nothing with this one, and says when to ask again. */
async function untilAdmitted(ask: () => Promise<Response>): Promise<Response> {
  for (let left = RETRY_SECONDS; ; ) {
    const response = await ask();
    const seconds = response.status === 503 && secondsToWait(503, response.headers.get("retry-after"));
    if (!seconds || seconds > left) return response;
    left -= seconds;
    await new Promise((resolve) => setTimeout(resolve, spreadOut(seconds)));
  }
}

export async function send(method: Method, url: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const isFile = body instanceof Blob;
  const key = method === "POST" && idempotencyKeyFor(url);
  const ask = () =>
    fetch(url, {
      method,
      signal,
      headers: {
        accept: "application/json",
        "content-type": isFile ? "application/octet-stream" : "application/json",
        "x-csrf-token": csrfToken,
        ...(key && { "idempotency-key": key }),
      },
      body: isFile ? body : JSON.stringify(body),
    }).catch(() => {
      throw new ApiError(0, "The server did not answer. Check your connection, and that threatkeep is running.");
    });
  const sentToken = csrfToken;
  let response = await untilAdmitted(ask);
  const readsSession = method === "GET" && url === "/console/session";
  if (response.status === 403 && sentToken && !readsSession) {
    if (!(await isStillSignedIn())) throw new SessionEnded();
    // Another tab has signed in again or changed the password, which gives the same user a new session.
    if (csrfToken !== sentToken) response = await untilAdmitted(ask);
  }
  if (response.ok) return response;
  throw await failureOf(response);
}

/** The answer's `data`, or all of it if it has none. */
export async function request<T>(method: Method, url: string, body?: object, signal?: AbortSignal): Promise<T> {
  const answer = await (await send(method, url, body, signal)).json();
  return wordReports(answer.data ?? answer, asField);
}
