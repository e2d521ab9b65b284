import { IconGavel } from "@tabler/icons-react";
import { usePagedList } from "../api/hooks.ts";
import type { ItemFields } from "../api/types.ts";
import { itemColumns } from "../items/columns.tsx";
import { ItemTable } from "../items/ItemTable.tsx";
import { type Item, WITH_METADATA } from "../items/item.ts";
import { useOwner } from "../session/owner.tsx";
import { SmallButton } from "../ui/buttons.tsx";
import { actionsColumn } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { useDecisions } from "./decisions.ts";

export const DISPUTED = { filters: "verdict=disputed" };

export function DisputedPage() {
  const { canEdit } = useOwner();
  const { decide } = useDecisions();
  const { list, paging } = usePagedList<ItemFields>("/indicators", { ...DISPUTED, ...WITH_METADATA });
  const deciding = actionsColumn<Item>((item) => (
    <SmallButton icon={IconGavel} onClick={() => decide(item, { needsVerdict: true })}>
      Decide
    </SmallButton>
  ));
  const empty = (
    <Empty icon={IconGavel} title="Nothing is disputed">
      A value comes here when one source calls it malicious and an equally reliable one calls it benign.
    </Empty>
  );
  return (
    <Page
      title="Disputed"
      lead="Equally reliable sources disagree about these values, so they are not blocked. Open one to see who says what."
    >
      <Panel>
        <ItemTable
          kind="indicator"
          list={list}
          paging={paging}
          columns={[...itemColumns.indicator, ...(canEdit ? [deciding] : [])]}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
