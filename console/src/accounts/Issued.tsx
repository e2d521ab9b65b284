import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useServerAccess } from "../api/server-access.ts";
import { saveFile } from "../lib/export.ts";
import { Secret } from "../ui/Secret.tsx";
import type { Account } from "./access.ts";

const FILE = "threatkeep-credentials.json";

/** A new key or password. */
export function Issued({ user, close }: { user: Account; close(): void }) {
  const { userName, organization: owner, accessId = "", secretKey, password = "", token, key } = user;
  const { url, ca, serverName } = useServerAccess().data ?? {};
  const credentials = { url, owner, userName, accessId, secretKey, serverName, ca };
  return (
    <Stack>
      <Text>Copy this now. It is never shown again.</Text>
      {secretKey ? <Secret label="Access ID" text={accessId} /> : <Secret label="User name" text={userName} />}
      <Secret
        label={secretKey ? "Secret key" : token ? "Token" : key ? "MISP key" : "Password"}
        text={secretKey ?? token ?? key ?? password}
      />
      {key && url && <Secret label="Address to give as MISP's URL" text={new URL(url).origin} />}
      {token && <Text c="dimmed">It works only while the setting bearerTokensEnabled is on.</Text>}
      {secretKey && (
        <Text c="dimmed" className="prose">
          The credentials file holds this key and how to reach the server. The commands and the client read it:
          <Code display="block" p="xs" mt={4}>
            threatkeep api GET /v2/whoami --credentials {FILE}
          </Code>
        </Text>
      )}
      <Group justify="end" gap="xs">
        {secretKey && (
          <Button
            variant="default"
            leftSection={<IconDownload size={16} aria-hidden />}
            disabled={!url}
            onClick={() => saveFile(FILE, `${JSON.stringify(credentials, null, 2)}\n`)}
          >
            Download the credentials file
          </Button>
        )}
        <Button onClick={close}>Done</Button>
      </Group>
    </Stack>
  );
}
