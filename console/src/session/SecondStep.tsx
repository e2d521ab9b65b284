import { Anchor, Image, Stack, Text } from "@mantine/core";
import { renderSVG } from "uqr";
import type { SecondStep } from "../../../src/features/accounts/schema.ts";
import { request } from "../api/http.ts";
import { Form } from "../forms/Form.tsx";
import type { Field, Values } from "../forms/field.ts";
import { Secret } from "../ui/Secret.tsx";
import { Doorway } from "./Doorway.tsx";
import { useShowRecoveryCodes } from "./RecoveryCodes.tsx";
import { besideItsField } from "./refusals.ts";

export type { SecondStep };

/** The answer to a password or a code. With no `secondStep`, the user is signed in. */
export interface Progress {
  secondStep?: SecondStep;
  recoveryCodes?: string[];
}

export const codeField: Field = {
  name: "code",
  label: "Code",
  hint: "The six digits that your app shows, or a recovery code.",
  required: true,
  secret: true,
  autoComplete: "one-time-code",
};

const Setup = ({ secret, uri }: NonNullable<SecondStep["setup"]>) => (
  <Stack gap="sm">
    <Text>Scan this with an authenticator app, or type the key into it.</Text>
    <Image
      src={`data:image/svg+xml,${encodeURIComponent(renderSVG(uri, { border: 4 }))}`}
      alt="The key as a QR code"
      w={196}
      h={196}
      mx="auto"
      radius="sm"
    />
    <Secret label="Key" text={secret.replace(/.{4}(?!$)/g, "$& ")} />
  </Stack>
);

interface Props {
  step: SecondStep;
  done?(): Promise<unknown>;
}

export function CodeForm({ step: { ticket, setup }, done, close }: Props & { close?(): void }) {
  const showCodes = useShowRecoveryCodes();
  async function submit({ code }: Values) {
    const sent = request<Progress>("POST", "/console/session/code", { ticket, code });
    showCodes((await sent.catch(besideItsField)).recoveryCodes);
    await done?.();
  }
  return (
    <Form
      lead={setup && <Setup {...setup} />}
      fields={[setup ? { ...codeField, hint: "The six digits that the app then shows." } : codeField]}
      action={setup ? "Turn it on" : "Sign in"}
      close={close}
      submit={submit}
    />
  );
}

export const SecondDoorway = ({ step, done, back }: Props & { back(): void }) => (
  <Doorway
    title={step.setup ? "Set up a second factor" : "Enter your code"}
    lead={step.setup && "This installation requires a one-time code with every password."}
  >
    <CodeForm step={step} done={done} />
    <Text size="xs" c="dimmed">
      {!step.setup && "Lost both the app and the recovery codes? An administrator can reset them. "}
      <Anchor component="button" type="button" inherit underline="always" onClick={back}>
        Start again
      </Anchor>
    </Text>
  </Doorway>
);
