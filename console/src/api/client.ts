import { type Method, type Query, request, send, withQuery } from "./http.ts";

export interface Listed<T> {
  rows: T[];
  /** Only a first page has it. */
  total?: number;
}

export const LONGEST_PAGE = 10_000;

/** Calls the API in one owner. An answer wraps its entity or list in a key that varies, and these calls unwrap it. */
export class Api {
  constructor(readonly owner: string) {}

  url(path: string, query?: Query): string {
    return withQuery(`/console/api${path}`, { owner: this.owner, ...query });
  }

  async one<T>(method: Method, path: string, body?: object, query?: Query, signal?: AbortSignal): Promise<T> {
    const data = await request<Record<string, T>>(method, this.url(path, query), body, signal);
    return Object.values(data)[0] as T;
  }

  async list<T>(path: string, query?: Query, signal?: AbortSignal): Promise<Listed<T>> {
    const data = await request<{ resultCount?: number }>("GET", this.url(path, query), undefined, signal);
    return {
      rows: Object.values(data).find((value): value is never => Array.isArray(value)) ?? [],
      total: data.resultCount,
    };
  }

  post = <T>(path: string, body?: object, query?: Query) => this.one<T>("POST", path, body, query);
  put = <T>(path: string, body?: object, query?: Query) => this.one<T>("PUT", path, body, query);
  /** Sends the fields that the user changed, and none of those that the specification would have it repeat. */
  change = <T>(path: string, changes: object) => this.put<T>(path, changes, { partial: true });
  delete = (path: string, query?: Query) => this.one<unknown>("DELETE", path, undefined, query);
  text = async (path: string) => (await send("GET", this.url(path))).text();
}
