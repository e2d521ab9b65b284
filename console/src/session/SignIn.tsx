import { Code, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { SignOnChoices } from "../../../src/api/console/schema.ts";
import { request } from "../api/http.ts";
import { Form } from "../forms/Form.tsx";
import { Doorway } from "./Doorway.tsx";
import { ProviderButtons } from "./ProviderButtons.tsx";
import { type Progress, SecondDoorway, type SecondStep } from "./SecondStep.tsx";

export function SignIn() {
  const [step, setStep] = useState<SecondStep>();
  const choices = useQuery({ queryKey: ["sign-on"], queryFn: () => request<SignOnChoices>("GET", "/console/sign-on") });
  if (step) return <SecondDoorway step={step} back={() => setStep(undefined)} />;
  return (
    <Doorway title="Sign in">
      {choices.data && <ProviderButtons {...choices.data} />}
      <Form
        fields={[
          { name: "userName", label: "User name", required: true, autoComplete: "username" },
          { name: "password", label: "Password", kind: "password", required: true, autoComplete: "current-password" },
        ]}
        action="Sign in"
        submit={async (values) => setStep((await request<Progress>("POST", "/console/session", values)).secondStep)}
      />
      <Text size="xs" c="dimmed">
        No password? An administrator can give you one. On a new installation, open the link that the server printed, or
        the one in <Code>console-link.txt</Code> in its data folder.
      </Text>
    </Doorway>
  );
}
