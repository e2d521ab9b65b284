import { Anchor } from "@mantine/core";
import { OwnerLink } from "./OwnerLink.tsx";

/** The name in a row, which leads to the row's own page. */
export const NameLink = ({ to, name }: { to: string; name: string }) => (
  <Anchor component={OwnerLink} to={to} display="block" truncate fw={500} lh="26px" title={name}>
    {name}
  </Anchor>
);
