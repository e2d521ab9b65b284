import { QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, isPassing } from "./http.ts";

export const SESSION_KEY = ["session"];

/** The session holds the user's owners and the types. Fetching it also shows whether the server answers. */
export const refreshSession = () => queryClient.invalidateQueries({ queryKey: SESSION_KEY }, { cancelRefetch: false });

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (queryKey[0] !== SESSION_KEY[0] && isPassing(error)) void refreshSession();
    },
  }),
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
