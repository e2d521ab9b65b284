import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { request, setCsrfToken } from "../api/http.ts";
import { queryClient, SESSION_KEY } from "../api/query-client.ts";
import type { Session } from "../api/types.ts";

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("This page needs a session.");
  return session;
}

async function fetchSession(): Promise<Session | null> {
  const { session } = await request<{ session: Session | null }>("GET", "/console/session");
  setCsrfToken(session?.csrfToken ?? "");
  // Data that was cached for one user must not be shown to the next.
  const before = queryClient.getQueryData<Session | null>(SESSION_KEY);
  if (before && before.user.userName !== session?.user.userName) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  }
  return session;
}

export const useSessionQuery = () => useQuery({ queryKey: SESSION_KEY, queryFn: fetchSession });

export const reloadSession = () => queryClient.refetchQueries({ queryKey: SESSION_KEY });

export async function signOut(): Promise<void> {
  await request("DELETE", "/console/session");
  sessionStorage.clear();
  location.assign("/");
}
