import { Alert, Anchor } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Activity, useState } from "react";
import { Shell } from "../shell/Shell.tsx";
import { Failure } from "../ui/Loaded.tsx";
import { Doorway, DoorwayNotice } from "./Doorway.tsx";
import { SignIn } from "./SignIn.tsx";
import { clearTab, SessionContext, useSessionQuery } from "./session.tsx";

const SessionEnded = ({ userName }: { userName: string }) => (
  <Alert color="yellow" title="Your session has ended" p="sm" className="prose">
    Sign in again as {userName} to go on where you were. What you have typed is kept.{" "}
    <Anchor component="button" type="button" c="inherit" underline="always" onClick={clearTab}>
      Discard it and sign out
    </Anchor>
  </Alert>
);

/**
 * The sign-in form is shown at the address that was asked for, so that the user lands on that page after signing in.
 * When a session ends, its page is hidden and not dropped, and comes back as it was if the same user signs in.
 */
export function Gate() {
  const { data: session, error, refetch } = useSessionQuery();
  const [last, setLast] = useState(session);
  if (session && session !== last) setLast(session);
  return (
    <>
      {last && (
        <Activity key={last.user.userName} mode={session ? "visible" : "hidden"}>
          <SessionContext value={last}>
            <ModalsProvider>
              <Shell />
            </ModalsProvider>
          </SessionContext>
        </Activity>
      )}
      {session === null && (
        <DoorwayNotice value={last && <SessionEnded userName={last.user.userName} />}>
          <SignIn />
        </DoorwayNotice>
      )}
      {session === undefined && error && (
        <Doorway title="The console cannot start">
          <Failure error={error} retry={refetch} />
        </Doorway>
      )}
    </>
  );
}
