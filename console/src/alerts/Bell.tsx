import { Button } from "@mantine/core";
import { useIdle } from "@mantine/hooks";
import { IconBell } from "@tabler/icons-react";
import { useEffect } from "react";
import { useLocation } from "react-router";
import { MINUTE, SECOND } from "../../../src/values/time.ts";
import { useList } from "../api/hooks.ts";
import { number } from "../lib/format.ts";
import { OwnerLink } from "../ui/OwnerLink.tsx";

/** Leads to the inbox from every page, and counts what is unread in it. */
export function Bell() {
  const { data, refetch } = useList("/alerts", { resultLimit: 0 });
  const unread = data?.total ?? 0;
  // Every request prolongs the session, so the asking stops when the user has gone away.
  const isAway = useIdle(30 * MINUTE, { initialState: false });
  const { pathname } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new page asks again.
  useEffect(() => {
    if (isAway) return;
    const ask = () => void refetch({ cancelRefetch: false });
    ask();
    const timer = setInterval(ask, 30 * SECOND);
    return () => clearInterval(timer);
  }, [isAway, pathname, refetch]);
  return (
    <Button
      component={OwnerLink}
      to="/alerts"
      aria-label={`Alerts: ${number(unread)} unread`}
      variant={unread > 0 ? "light" : "subtle"}
      color={unread > 0 ? "red" : "gray"}
      px={8}
      flex="none"
    >
      <IconBell size={18} aria-hidden />
      {unread > 0 && <span style={{ marginLeft: 4 }}>{unread > 99 ? "99+" : unread}</span>}
    </Button>
  );
}
