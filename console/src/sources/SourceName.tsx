import { Anchor } from "@mantine/core";
import type { Source } from "../../../src/client/intake.ts";
import { path } from "../api/http.ts";
import { useOwner } from "../session/owner.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";

/** A link to the import or the feed, if the reader may open it. */
export function SourceName({ source: { id, kind, name } }: { source: Pick<Source, "id" | "kind" | "name"> }) {
  const { canEdit, clearance } = useOwner();
  // Only these users may open the imports of others.
  const opensImports = canEdit && clearance === "red";
  if (kind !== "feed" && !(kind === "import" && opensImports)) return name;
  return (
    <Anchor inherit component={OwnerLink} to={kind === "import" ? `/imports/${id}` : path`/feeds/${name}`}>
      {name}
    </Anchor>
  );
}
