import { Button, Code, Group, Modal, Stack, Text } from "@mantine/core";
import { createContext, use, useState } from "react";
import { Outlet } from "react-router";
import { saveFile } from "../lib/export.ts";
import { CopyButton } from "../ui/buttons.tsx";

const ShowCodes = createContext((_codes?: string[]) => {});

export const useShowRecoveryCodes = () => use(ShowCodes);

/** New codes can arrive together with a session, so their dialog stands above both the sign-in form and the pages. */
export function WithRecoveryCodes() {
  const [codes, setCodes] = useState<string[]>();
  const text = codes?.join("\n") ?? "";
  const close = () => setCodes(undefined);
  return (
    <ShowCodes value={setCodes}>
      <Outlet />
      {codes && (
        <Modal
          opened
          title="Save your recovery codes"
          onClose={close}
          closeOnEscape={false}
          closeOnClickOutside={false}
          withCloseButton={false}
        >
          <Stack>
            <Text>
              If you lose your app, each of these signs you in once. Keep them apart from your password. They are never
              shown again.
            </Text>
            <Group gap={4} wrap="nowrap" align="start">
              <Code block flex={1} fz="sm" ta="center">
                {text}
              </Code>
              <CopyButton text={text} label="Copy the codes" />
            </Group>
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={() => saveFile("threatkeep-recovery-codes.txt", `${text}\n`)}>
                Download
              </Button>
              <Button onClick={close}>I have saved them</Button>
            </Group>
          </Stack>
        </Modal>
      )}
    </ShowCodes>
  );
}
