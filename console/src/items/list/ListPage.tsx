import { IconFileImport, IconFilterOff } from "@tabler/icons-react";
import { withQuery } from "../../api/http.ts";
import { useAddress } from "../../lib/address.ts";
import { capital } from "../../lib/format.ts";
import { IfEditor, useOwner } from "../../session/owner.tsx";
import { useSession } from "../../session/session.tsx";
import { LinkButton, MainButton } from "../../ui/buttons.tsx";
import { Empty } from "../../ui/Empty.tsx";
import { Page } from "../../ui/Page.tsx";
import { useCreate } from "../create.tsx";
import { type Kind, kindIcons } from "../item.ts";
import { Filters } from "./Filters.tsx";
import { Results } from "./Results.tsx";
import { RunningActions } from "./RunningActions.tsx";
import { isFiltered, selectionQuery, wholeSelection } from "./selection-query.ts";

const PURPOSES: Record<Kind, [what: string, next: string]> = {
  indicator: [
    "Addresses, hosts, URLs, hashes and other signs of an attack.",
    "Import a vendor's report or a list, add a feed, or create one by hand.",
  ],
  group: [
    "Incidents, reports, campaigns and adversaries: what ties indicators together.",
    "Create an incident or a report, and link indicators to it.",
  ],
  task: ["Work to be done, by whom and by when.", "Create a task here, or from the page of the item that it is about."],
  victim: [
    "People and organizations that were targeted.",
    "Create a victim, give it an asset such as an email address, and link it to an incident.",
  ],
};

export function ListPage({ kind }: { kind: Kind }) {
  const { catalog } = useSession();
  const { canEdit, id: ownerId } = useOwner();
  const create = useCreate();
  const [params, change] = useAddress();
  const { path, query } = selectionQuery(catalog, kind, params);
  const [what, next] = PURPOSES[kind];
  const actions = (
    <IfEditor>
      {kind === "indicator" && (
        <LinkButton to="/imports/new" icon={IconFileImport} variant="default">
          Import
        </LinkButton>
      )}
      <MainButton onClick={() => create(kind, { type: params.type })}>New {kind}</MainButton>
    </IfEditor>
  );
  const empty = isFiltered(params) ? (
    <Empty icon={IconFilterOff} title={`No ${kind} matches`}>
      Loosen or clear the filters. The text filter matches only the start.
    </Empty>
  ) : (
    <Empty icon={kindIcons[kind]} title={`No ${kind}s yet`}>
      {canEdit ? next : "An editor can add some. If you belong to other owners, switch at the top of the page."}
    </Empty>
  );
  return (
    <Page title={`${capital(kind)}s`} lead={what} actions={actions}>
      <Filters kind={kind} params={params} change={(changes) => change({ ...changes, page: undefined })} />
      <IfEditor>
        <RunningActions key={ownerId} />
      </IfEditor>
      {/* Other filters start with nothing selected, so that no action reaches a row that is out of sight. */}
      <Results
        key={withQuery(path, query)}
        kind={kind}
        path={path}
        query={query}
        whole={wholeSelection(catalog, kind, params)}
        empty={empty}
      />
    </Page>
  );
}
