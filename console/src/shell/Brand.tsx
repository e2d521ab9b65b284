import { Group, Text } from "@mantine/core";
import logo from "../logo.svg";

export const Brand = ({ size = 28 }: { size?: number }) => (
  <Group gap={10} wrap="nowrap">
    <img src={logo} alt="" width={size} height={size} />
    <Text fz={size * 0.62} fw={650} lts="-0.02em">
      threatkeep
    </Text>
  </Group>
);
