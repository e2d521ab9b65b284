import { Code, Group, Input } from "@mantine/core";
import { CopyButton } from "./buttons.tsx";

/** Something to be copied elsewhere: a key, a password or an address with a token. */
export function Secret({ label, text }: { label: string; text: string }) {
  return (
    <Input.Wrapper label={label} labelElement="div">
      <Group gap={4} wrap="nowrap">
        <Code flex={1} p="xs" style={{ overflowWrap: "anywhere" }}>
          {text}
        </Code>
        <CopyButton text={text} label={`Copy the ${label.toLowerCase()}`} />
      </Group>
    </Input.Wrapper>
  );
}
