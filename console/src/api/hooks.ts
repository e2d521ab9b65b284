import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useOwner } from "../session/owner.tsx";
import { notifyDone, notifyFailure } from "../ui/notify.ts";
import { type Listed, LONGEST_PAGE } from "./client.ts";
import type { Query } from "./http.ts";
import { useSubmit } from "./submit.ts";

interface Options<T> {
  enabled?: boolean;
  /** Fetches again every second for as long as this returns true. */
  pollWhile?(data: T): boolean;
  /** Shows the last answer until the next has come. */
  keepPrevious?: boolean;
}

function useRead<T>(key: unknown[], read: (signal: AbortSignal) => Promise<T>, options: Options<T> = {}) {
  const { enabled, pollWhile, keepPrevious } = options;
  return useQuery<T>({
    queryKey: key,
    queryFn: ({ signal }) => read(signal),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: ({ state: { data } }) => (data !== undefined && pollWhile?.(data) ? 1000 : false),
  });
}

export function useOne<T>(path: string, query?: Query, options?: Options<T>) {
  const { api } = useOwner();
  return useRead(["one", api.url(path, query)], (signal) => api.one<T>("GET", path, undefined, query, signal), options);
}

/** The whole list, unless the query sets `resultLimit`. */
export function useList<T>(path: string, query?: Query, options?: Options<Listed<T>>) {
  const { api } = useOwner();
  const paged = { resultLimit: LONGEST_PAGE, ...query };
  return useRead(["list", api.url(path, paged)], (signal) => api.list<T>(path, paged, signal), options);
}

export const useCount = (path: string, query?: Query) => useList(path, { ...query, resultLimit: 0 }).data?.total;

export interface Paging {
  page: number;
  size: number;
  total?: number;
  setPage(page: number): void;
}

/** One page of a list that may be long. The page number is kept here, and not in the address. */
export function usePagedList<T>(path: string, query?: Query, size = 25, options?: Options<Listed<T>>) {
  const [wanted, setPage] = useState(1);
  const total = useCount(path, query);
  const page = total === undefined ? wanted : Math.max(1, Math.min(wanted, Math.ceil(total / size)));
  const slice = { ...query, resultStart: (page - 1) * size, resultLimit: size };
  const list = useList<T>(path, slice, { keepPrevious: true, ...options });
  return { list, paging: { page, size, total, setPage } satisfies Paging };
}

/** A change that a click makes. Its failure is shown as a notification. */
export function useAction<Input = void>(work: (input: Input) => Promise<unknown>, done?: string) {
  return useSubmit(work, { onSuccess: () => done && notifyDone(done), onError: notifyFailure });
}
