import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import { request } from "../api/http.ts";
import { Form } from "../forms/Form.tsx";
import type { Values } from "../forms/field.ts";
import { Doorway } from "./Doorway.tsx";
import { newPasswordFields, withoutRepeat } from "./new-password.ts";
import { type Progress, SecondDoorway, type SecondStep } from "./SecondStep.tsx";
import { reloadSession } from "./session.tsx";

/** Where the one-time link of the first start leads. */
export function Welcome() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
  const link = useQuery({
    queryKey: ["link", token],
    queryFn: () => request<{ userName: string }>("POST", "/console/link", { token }),
    staleTime: "static",
  });
  const [step, setStep] = useState<SecondStep>();
  async function enter() {
    await reloadSession();
    await navigate("/", { replace: true });
  }
  async function setPassword(values: Values) {
    const { secondStep } = await request<Progress>("POST", "/console/link", { token, ...withoutRepeat(values) });
    if (secondStep) setStep(secondStep);
    else await enter();
  }
  if (step) return <SecondDoorway step={step} done={enter} back={enter} />;
  if (link.isPending) return null;
  if (link.isError) {
    return (
      <Doorway title="This link does not work" lead={link.error.message}>
        <Button component={Link} to="/">
          Go to sign-in
        </Button>
      </Doorway>
    );
  }
  return (
    <Doorway
      title="Welcome"
      lead={
        <>
          Choose the password of the administrator, whose user name is <b>{link.data.userName}</b>.
        </>
      }
    >
      <Form fields={newPasswordFields} action="Set the password and sign in" submit={setPassword} />
    </Doorway>
  );
}
