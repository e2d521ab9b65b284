import { Switch, Title } from "@mantine/core";
import { useState } from "react";
import type { Profile } from "../../../src/client/search.ts";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";
import { profileHref } from "./links.tsx";

/** The techniques, in a column for each tactic. */
export function Matrix({ matrix }: Pick<Profile, "matrix">) {
  const [showsIndirect, setShowsIndirect] = useState(true);
  const all = matrix.flatMap(({ techniques }) => techniques);
  if (all.length === 0) return null;
  const columns = matrix
    .map((column) => ({ ...column, techniques: column.techniques.filter(({ through }) => showsIndirect || !through) }))
    .filter(({ techniques }) => techniques.length > 0);
  const count = new Set(columns.flatMap(({ techniques }) => techniques.map(({ id }) => id))).size;
  const choice = all.some(({ through }) => through) && (
    <Switch
      size="xs"
      label="Also those of its malware and campaigns (dashed)"
      checked={showsIndirect}
      onChange={({ target }) => setShowsIndirect(target.checked)}
    />
  );
  return (
    <Panel title="Techniques" count={count} actions={choice}>
      <div className="matrix">
        {columns.map(({ tactic = "No tactic", techniques }) => (
          <div key={tactic}>
            <Title order={3} fz="xs">
              {tactic}
            </Title>
            {techniques.map(({ id, name, externalId, through }) => (
              <OwnerLink
                key={id}
                to={profileHref(id)}
                data-indirect={through && ""}
                title={through && `Through ${through}`}
              >
                {name} <small>{externalId}</small>
              </OwnerLink>
            ))}
          </div>
        ))}
      </div>
    </Panel>
  );
}
