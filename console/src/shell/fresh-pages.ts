import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import { useLocation, useNavigationType } from "react-router";
import { refreshSession } from "../api/query-client.ts";
import { closeDialogsOfPage } from "../forms/dialogs.tsx";
import { dialogsWithDrafts } from "../forms/drafts.ts";
import { notifyDone } from "../ui/notify.ts";

/** A new page starts without the dialogs of the last, and with the owners and types as they are now. */
export function useFreshPages(): void {
  const location = useLocation();
  const isBackOrForward = useNavigationType() === "POP";
  const last = useRef<typeof location>(undefined);
  useEffect(() => {
    const before = last.current;
    last.current = location;
    if (!before) {
      for (const title of dialogsWithDrafts())
        notifyDone(`What you typed in “${title}” is kept. Open it again to go on.`);
    } else if (before !== location && (isBackOrForward || before.pathname !== location.pathname)) {
      closeDialogsOfPage();
      void refreshSession();
    }
  }, [location, isBackOrForward]);
  useWindowEvent("focus", refreshSession);
}
