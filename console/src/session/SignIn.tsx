import { Code, Text } from "@mantine/core";
import { request } from "../api/http.ts";
import { Form } from "../forms/Form.tsx";
import { Doorway } from "./Doorway.tsx";

export function SignIn() {
  return (
    <Doorway title="Sign in" lead="Use your console account.">
      <Form
        fields={[
          { name: "userName", label: "User name", required: true, autoComplete: "username" },
          { name: "password", label: "Password", kind: "password", required: true, autoComplete: "current-password" },
        ]}
        action="Sign in"
        submit={(values) => request("POST", "/console/session", values)}
      />
      <Text size="xs" c="dimmed">
        No password? An administrator can give you one. On a new installation, open the link that the server printed, or
        the one in <Code>console-link.txt</Code> in its data folder.
      </Text>
    </Doorway>
  );
}
