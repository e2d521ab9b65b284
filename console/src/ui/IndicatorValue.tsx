import { Anchor, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { defang } from "../../../src/values/indicators/defang.ts";
import { CopyButton } from "./buttons.tsx";

/** Always defanged. A link leads to its page in the console, and never to the value itself. */
export function IndicatorValue({ type, value, href }: { type: string; value: string; href?: string }) {
  const shown = defang(type, value);
  return (
    <Group gap={2} wrap="nowrap" miw={0}>
      {href ? (
        <Anchor component={Link} to={href} truncate title={shown}>
          <bdi className="value">{shown}</bdi>
        </Anchor>
      ) : (
        <Text inherit truncate title={shown}>
          <bdi className="value">{shown}</bdi>
        </Text>
      )}
      <CopyButton text={value} label="Copy the value" />
    </Group>
  );
}
