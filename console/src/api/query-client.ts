import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError } from "./http.ts";

export const SESSION_KEY = ["session"];

/** A 403 may mean that the session has ended, so fetch the session again to find out. */
function checkSession(error: Error): void {
  if (error instanceof ApiError && error.status === 403) queryClient.invalidateQueries({ queryKey: SESSION_KEY });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== "session" && checkSession(error) }),
  mutationCache: new MutationCache({ onError: checkSession }),
  defaultOptions: {
    // The server may be on this machine, so it does not matter whether the browser thinks that it is online.
    queries: {
      networkMode: "always",
      staleTime: 2000,
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
});

/** A change may affect any page, so everything is marked as stale. Only what is on the screen is fetched again. */
export async function refreshAll(): Promise<void> {
  // A first answer that is still on its way may be older than the change, and invalidating alone would keep it.
  await queryClient.cancelQueries({ type: "active" });
  await queryClient.invalidateQueries();
}
