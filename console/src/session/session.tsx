import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { request, setCsrfToken, setSessionCheck } from "../api/http.ts";
import { queryClient, SESSION_KEY } from "../api/query-client.ts";
import type { Session } from "../api/types.ts";
import { keepDraftsOf } from "../forms/drafts.ts";

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("This page needs a session.");
  return session;
}

/** Whose data this tab holds. It outlasts a session that ends, so that the same user can go on where they were. */
let lastUser: string | undefined;

async function fetchSession(): Promise<Session | null> {
  const { session } = await request<{ session: Session | null }>("GET", "/console/session");
  setCsrfToken(session?.csrfToken ?? "");
  if (!session) return null;
  const { userName } = session.user;
  // What was cached or typed for one user must not be shown to the next.
  if (lastUser !== undefined && lastUser !== userName) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  }
  keepDraftsOf(userName);
  lastUser = userName;
  return session;
}

setSessionCheck(async () => {
  const before = lastUser;
  const session = await fetchSession();
  queryClient.setQueryData(SESSION_KEY, session);
  return session?.user.userName === before;
});

const RETRY_MILLIS = 3000;

export const useSessionQuery = () =>
  useQuery({
    queryKey: SESSION_KEY,
    queryFn: fetchSession,
    refetchInterval: ({ state }) => (state.error ? RETRY_MILLIS : false),
  });

/** For code that outlives the render that made it, such as the fields of a dialog. */
export const latestSession = () => queryClient.getQueryData<Session | null>(SESSION_KEY) ?? undefined;

export const reloadSession = () => queryClient.refetchQueries({ queryKey: SESSION_KEY });

/** Drops all that the tab holds, drafts included. */
export function clearTab(): void {
  sessionStorage.clear();
  location.assign("/");
}

export async function signOut(): Promise<void> {
  await request("DELETE", "/console/session").catch((error) => {
    if (latestSession()) throw error;
  });
  clearTab();
}
