import { Stack, Text } from "@mantine/core";
import { IconKey, IconLogout, IconRefresh, IconTrash } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { OwnAccount } from "../../../../src/api/console/schema.ts";
import { useAction } from "../../api/hooks.ts";
import { request } from "../../api/http.ts";
import { useDialogs } from "../../forms/dialogs.tsx";
import { counted } from "../../lib/format.ts";
import { currentPasswordField, newPasswordFields, withoutRepeat } from "../../session/new-password.ts";
import { useShowRecoveryCodes } from "../../session/RecoveryCodes.tsx";
import { besideItsField } from "../../session/refusals.ts";
import { CodeForm, codeField, type Progress } from "../../session/SecondStep.tsx";
import { reloadSession, useSession } from "../../session/session.tsx";
import { SmallButton } from "../../ui/buttons.tsx";
import { Loaded } from "../../ui/Loaded.tsx";
import { notifyDone } from "../../ui/notify.ts";
import { Page } from "../../ui/Page.tsx";
import { Panel } from "../../ui/Panel.tsx";
import { SessionRow } from "./Sessions.tsx";

export function useChangePassword() {
  const dialogs = useDialogs();
  return () =>
    dialogs.form("Change your password", {
      fields: [currentPasswordField, ...newPasswordFields],
      action: "Change the password",
      async submit(values) {
        await request("PUT", "/console/password", withoutRepeat(values)).catch(besideItsField);
        notifyDone("Your password is changed, and your other sessions have ended.");
      },
    });
}

function SecondFactor({ recoveryCodesLeft, isSecondFactorRequired }: OwnAccount) {
  const [dialogs, showCodes] = [useDialogs(), useShowRecoveryCodes()];
  const hasFactor = recoveryCodesLeft !== undefined;
  const confirmed =
    (title: string, lead: string, action: string, path: string, danger = false) =>
    () =>
      dialogs.form(title, {
        lead,
        fields: hasFactor ? [currentPasswordField, codeField] : [currentPasswordField],
        action,
        danger,
        async submit(values) {
          const { secondStep, recoveryCodes } = await request<Progress>("POST", path, values).catch(besideItsField);
          showCodes(recoveryCodes);
          if (!secondStep) return;
          const form = (close: () => void) => <CodeForm step={secondStep} done={reloadSession} close={close} />;
          dialogs.show("Add the key to your app", form, "md");
        },
      });
  const setUp = confirmed(
    hasFactor ? "Move to another app" : "Set up a second factor",
    `Once it is set up, your other sessions end${hasFactor ? ", and your old app and recovery codes stop working" : ""}.`,
    "Go on",
    "/console/second-factor",
  );
  const renew = confirmed(
    "New recovery codes",
    "The ones that you have now stop working.",
    "Make new codes",
    "/console/recovery-codes",
  );
  const remove = confirmed(
    "Remove the second factor?",
    "Your password alone will then sign you in. Your other sessions end.",
    "Remove it",
    "/console/second-factor/removal",
    true,
  );
  const actions = hasFactor ? (
    <>
      <SmallButton icon={IconRefresh} onClick={renew}>
        New recovery codes
      </SmallButton>
      <SmallButton icon={IconKey} onClick={setUp}>
        Move to another app
      </SmallButton>
      {!isSecondFactorRequired && (
        <SmallButton icon={IconTrash} onClick={remove}>
          Remove
        </SmallButton>
      )}
    </>
  ) : (
    <SmallButton onClick={setUp}>Set it up</SmallButton>
  );
  return (
    <Panel title="Second factor" actions={actions} padded>
      {hasFactor
        ? `On. You sign in with your password and a code from your app. You have ${counted(recoveryCodesLeft, "recovery code")} left.`
        : "Off. With a one-time code from an authenticator app, a stolen password is not enough to sign in as you."}
    </Panel>
  );
}

function Password() {
  const button = (
    <SmallButton icon={IconKey} onClick={useChangePassword()}>
      Change password
    </SmallButton>
  );
  return (
    <Panel title="Password" actions={button} padded>
      Changing it ends your other sessions.
    </Panel>
  );
}

function OwnSessions({ sessions }: OwnAccount) {
  const end = useAction((id: string) => request("DELETE", `/console/sessions/${id}`), "The session has ended.");
  const endOthers = useAction(() => request("DELETE", "/console/sessions"), "Your other sessions have ended.");
  const actions = sessions.length > 1 && (
    <SmallButton icon={IconLogout} onClick={() => endOthers.mutate()}>
      End all others
    </SmallButton>
  );
  return (
    <Panel title="Sessions" count={sessions.length} actions={actions}>
      <div className="rows">
        {sessions.map((session) => (
          <SessionRow key={session.id} session={session} end={end.mutate} />
        ))}
      </div>
    </Panel>
  );
}

export function AccountPage() {
  const { user } = useSession();
  const account = useQuery({ queryKey: ["account"], queryFn: () => request<OwnAccount>("GET", "/console/account") });
  return (
    <Page title="Your account" lead={`You are ${user.userName}, of ${user.organization}.`}>
      <Loaded query={account}>
        {(own) => (
          <Stack maw={860}>
            {user.usesSingleSignOn ? (
              <Panel title="Single sign-on" padded>
                <Text>
                  You sign in through an identity provider. Your password and your second factor are managed there, and
                  your groups there decide what you may do here.
                </Text>
              </Panel>
            ) : (
              <>
                <Password />
                <SecondFactor {...own} />
              </>
            )}
            <OwnSessions {...own} />
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
