import { Box, Skeleton, Text } from "@mantine/core";
import { number } from "../lib/format.ts";
import { OwnerLink } from "./OwnerLink.tsx";

export function Stat({ label, value, note, to }: { label: string; value?: number; note?: string; to?: string }) {
  const content = (
    <>
      <Text c="dimmed">{label}</Text>
      {value === undefined ? (
        <Skeleton h={24} w={64} my={6} />
      ) : (
        <Text fz={26} lh="36px" fw={600} lts="-0.02em">
          {number(value)}
        </Text>
      )}
      {note && (
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      )}
    </>
  );
  const look = { className: "panel", px: "md", py: "sm" };
  return to ? (
    <Box component={OwnerLink} to={to} c="inherit" td="none" {...look}>
      {content}
    </Box>
  ) : (
    <Box {...look}>{content}</Box>
  );
}
