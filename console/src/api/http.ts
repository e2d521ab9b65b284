// Every call to the server. Failures become errors whose messages are fit to show.
import { wordMessage, wordReports } from "../../../src/values/options.ts";
import { asField } from "./wording.ts";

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

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let csrfToken = "";
export function setCsrfToken(token: string): void {
  csrfToken = token;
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
export const segment = (value: string | number) =>
  encodeURIComponent(String(value).toWellFormed()) + (/^(\.\.?|deleted)$/i.test(String(value)) ? "%20" : "");

/** A template for paths, which escapes each value as one segment. */
export const path = (words: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw(words, ...values.map(segment));

export async function send(method: Method, url: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const isFile = body instanceof Blob;
  const response = await fetch(url, {
    method,
    signal,
    headers: {
      accept: "application/json",
      "content-type": isFile ? "application/octet-stream" : "application/json",
      "x-csrf-token": csrfToken,
    },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, "The server did not answer. Check your connection, and that threatkeep is running.");
  });
  if (response.ok) return response;
  const failure: { message?: string } = await response.json().catch(() => ({}));
  const message = failure.message?.replace(/^The requested resource was not found: /, "Not found: ");
  throw new ApiError(
    response.status,
    message ? wordMessage(message, asField) : `The server answered with status ${response.status}.`,
  );
}

/** The answer's `data`, or all of it if it has none. */
export async function request<T>(method: Method, url: string, body?: object, signal?: AbortSignal): Promise<T> {
  const answer = await (await send(method, url, body, signal)).json();
  return wordReports(answer.data ?? answer, asField);
}
