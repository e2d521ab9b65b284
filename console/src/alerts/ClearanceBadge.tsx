import { Box } from "@mantine/core";
import type { Clearance } from "../../../src/values/access.ts";
import { tlpName } from "../lib/format.ts";
import { LabelBadge } from "../ui/badges.tsx";

export const ClearanceBadge = ({ clearance }: { clearance: Clearance }) => (
  <Box w="max-content">
    <LabelBadge label={{ name: tlpName(clearance) }} short />
  </Box>
);
