import { ModalsProvider } from "@mantine/modals";
import { Shell } from "../shell/Shell.tsx";
import { Failure } from "../ui/Loaded.tsx";
import { Doorway } from "./Doorway.tsx";
import { SignIn } from "./SignIn.tsx";
import { SessionContext, useSessionQuery } from "./session.tsx";

/**
 * The sign-in form is shown at the address that was asked for, so that the user lands on that page after signing in.
 */
export function Gate() {
  const { data: session, error, refetch } = useSessionQuery();
  if (session === null) return <SignIn />;
  if (session) {
    return (
      <SessionContext value={session}>
        <ModalsProvider>
          <Shell />
        </ModalsProvider>
      </SessionContext>
    );
  }
  return (
    error && (
      <Doorway title="The console cannot start">
        <Failure error={error} retry={refetch} />
      </Doorway>
    )
  );
}
