import { Code, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { type ServerAccess, useServerAccess } from "../api/server-access.ts";
import { saveFile } from "../lib/export.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";

const CERTIFICATE_FILE = "cert.pem";

function example({ url, ca, serverName }: ServerAccess): string {
  const target = new URL(`${url.replace(/\/$/, "")}/v2/whoami`);
  // curl checks the certificate for the name in the address, so that must be a name which the certificate has.
  const detour = serverName && `--connect-to '::${target.hostname}:'`;
  if (serverName) target.hostname = serverName;
  const curl = ["curl", ca && `--cacert ${CERTIFICATE_FILE}`, detour].filter(Boolean).join(" ");
  return `timestamp=$(date +%s)
signature=$(printf '%s' "${target.pathname}:GET:$timestamp" | openssl dgst -sha256 -hmac "$SECRET_KEY" -binary | base64)
${curl} -H "Timestamp: $timestamp" -H "Authorization: SVC $ACCESS_ID:$signature" '${target}'`;
}

export function Signing() {
  const access = useServerAccess();
  const ca = access.data?.ca;
  const download = ca && (
    <SmallButton icon={IconDownload} onClick={() => saveFile(CERTIFICATE_FILE, ca)}>
      Download {CERTIFICATE_FILE}
    </SmallButton>
  );
  return (
    <Panel title="Signing a request" actions={download} padded>
      <Text mb="xs">
        Sign the path with its query, the method and the time, joined by colons, with HMAC-SHA256. An administrator
        makes keys under Users and keys.
        {ca && " This server's certificate is self-signed, so curl needs a copy of it."}
      </Text>
      <Loaded query={access}>
        {(loaded) => (
          <Code block tabIndex={0}>
            {example(loaded)}
          </Code>
        )}
      </Loaded>
    </Panel>
  );
}
