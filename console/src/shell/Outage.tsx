import { Alert } from "@mantine/core";
import { IconPlugConnectedX } from "@tabler/icons-react";
import { useEffect, useRef } from "react";
import { refreshAll } from "../api/query-client.ts";
import { useSessionQuery } from "../session/session.tsx";

/** Shown above the page for as long as the server does not answer. The session is asked for until it does. */
export function Outage() {
  const { isError } = useSessionQuery();
  const wasDown = useRef(false);
  useEffect(() => {
    if (wasDown.current && !isError) void refreshAll();
    wasDown.current = isError;
  }, [isError]);
  return (
    isError && (
      <Alert color="yellow" maw={1440} mx="auto" mb="md" p="sm" icon={<IconPlugConnectedX size={18} aria-hidden />}>
        The server is not answering, so this page may be out of date. What you have typed is kept, and you can save it
        when the server is back.
      </Alert>
    )
  );
}
