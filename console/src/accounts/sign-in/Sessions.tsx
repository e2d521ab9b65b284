import { Badge, Button, Group, Text } from "@mantine/core";
import type { UserSession } from "../../../../src/features/accounts/schema.ts";
import { Time } from "../../ui/Time.tsx";

// Each browser also names those that it descends from, so the most particular come first.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = { Android: /Android/, iOS: /iPhone|iPad/, Windows: /Windows/, macOS: /Mac OS/, Linux: /Linux|X11/ };

function deviceOf(userAgent = ""): string {
  const found = (patterns: Record<string, RegExp>) =>
    Object.entries(patterns).find(([, pattern]) => pattern.test(userAgent))?.[0];
  return [found(BROWSERS) ?? "An unknown browser", found(SYSTEMS)].filter(Boolean).join(" on ");
}

export const SessionRow = ({ session, end }: { session: UserSession; end(id: string): void }) => (
  <Group gap="xs" wrap="nowrap" justify="space-between">
    <div>
      <Text fw={500} title={session.userAgent}>
        {deviceOf(session.userAgent)}
      </Text>
      <Text c="dimmed" className="prose">
        Signed in <Time at={session.started} />
        {session.address && ` from ${session.address}`}, last used <Time at={session.lastUsed} />
      </Text>
    </div>
    {session.isCurrent ? (
      <Badge flex="none">This one</Badge>
    ) : (
      <Button size="xs" variant="default" flex="none" onClick={() => end(session.id)}>
        End it
      </Button>
    )}
  </Group>
);
