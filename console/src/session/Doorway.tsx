import { Center, Stack, Text, Title } from "@mantine/core";
import { createContext, type ReactNode, use } from "react";
import { Brand } from "../shell/Brand.tsx";

/** Why the user is here, if they did not come by themselves. */
export const DoorwayNotice = createContext<ReactNode>(null);

/** The frame of the pages that come before a session. */
export function Doorway({ title, lead, children }: { title: string; lead?: ReactNode; children: ReactNode }) {
  return (
    <Center component="main" mih="100dvh" p="md">
      <title>{`${title} · threatkeep`}</title>
      <Stack w="100%" maw={400} gap="lg" mb="10vh">
        <Center>
          <Brand size={36} />
        </Center>
        <Stack className="panel" p="xl">
          <div>
            <Title>{title}</Title>
            <Text c="dimmed" mt={4}>
              {lead}
            </Text>
          </div>
          {use(DoorwayNotice)}
          {children}
        </Stack>
      </Stack>
    </Center>
  );
}
