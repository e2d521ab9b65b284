import { Stack, Text } from "@mantine/core";
import { IconLogout, IconRestore, IconTransfer } from "@tabler/icons-react";
import type { IdentityProvider, UserSession } from "../../../../src/features/accounts/schema.ts";
import { useAction, useList, useOne } from "../../api/hooks.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { useOwner } from "../../session/owner.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Hint } from "../../ui/Empty.tsx";
import { Rows } from "../../ui/Loaded.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { type Account, pathOf } from "../access.ts";
import { PROVIDERS } from "./provider-dialogs.tsx";
import { SessionRow } from "./Sessions.tsx";

function Means({ user }: { user: Account }) {
  const [{ api }, dialogs, { userName, identity, hasSecondFactor }] = [useOwner(), useDialogs(), user];
  const providers = useList<IdentityProvider>(PROVIDERS).data?.rows.map(({ name }) => name) ?? [];
  const reset = () =>
    dialogs.confirm(
      `Reset the second factor of ${userName}?`,
      "Their app and recovery codes stop working, and their sessions end. Whoever has their password can then set up a new one, so be sure who is asking.",
      "Reset it",
      () => api.delete(`${pathOf(user)}/secondFactor`),
    );
  const link = () =>
    dialogs.form(`Move ${userName} to single sign-on`, {
      lead: "They keep their name and their tasks. Their console password and second factor are removed and their sessions end. From their next sign-in, their groups decide what they may do.",
      fields: [
        { name: "provider", label: "Provider", kind: "select", required: true, options: providers },
        { name: "subject", label: "Subject", required: true, hint: "The provider's id for them: the claim “sub”." },
      ],
      initial: { provider: providers[0] },
      action: "Move them",
      submit: (values) => api.put(`${pathOf(user)}/identity`, values),
    });
  const unlink = () =>
    dialogs.confirm(
      `Make ${userName} a local user?`,
      "Their sessions end, and they keep the roles that they have now. Give them a password afterwards with the key button.",
      "Make them local",
      () => api.delete(`${pathOf(user)}/identity`),
    );
  const actions = (
    <>
      {hasSecondFactor && (
        <SmallButton icon={IconRestore} onClick={reset}>
          Reset the second factor
        </SmallButton>
      )}
      {(identity || providers.length > 0) && (
        <SmallButton icon={IconTransfer} onClick={identity ? unlink : link}>
          {identity ? "Make them a local user" : "Move to single sign-on"}
        </SmallButton>
      )}
    </>
  );
  const password = `They sign in with a password${hasSecondFactor ? " and a one-time code" : ", and have no second factor"}.`;
  const local = user.kinds.includes("console") ? password : "They cannot sign in to the console.";
  return (
    <Panel title="Console" actions={actions} padded>
      <Text className="prose">
        {identity ? `They sign in through ${identity.issuer}, as the subject ${identity.subject}.` : local}
      </Text>
    </Panel>
  );
}

/** How a user gets into the console, and where they are signed in. */
export function UserSignIn({ user }: { user: Account }) {
  const [{ api }, at] = [useOwner(), `${pathOf(user)}/sessions`];
  const [sessions, current] = [useList<UserSession>(at), useOne<Account>(pathOf(user)).data ?? user];
  const end = useAction((id?: string) => api.delete(at, { id }));
  const endAll = Boolean(sessions.data?.total) && (
    <SmallButton icon={IconLogout} onClick={() => end.mutate(undefined)}>
      End them all
    </SmallButton>
  );
  return (
    <Stack>
      <Means user={current} />
      <Panel title="Sessions" actions={endAll}>
        <Rows list={sessions} empty={<Hint>They are not signed in anywhere.</Hint>}>
          {(session) => <SessionRow key={session.id} session={session} end={end.mutate} />}
        </Rows>
      </Panel>
    </Stack>
  );
}
