import { IconArrowBackUp, IconCheck } from "@tabler/icons-react";
import type { BlockList, HeldValue } from "../../../src/client/lists.ts";
import { defang } from "../../../src/values/indicators/defang.ts";
import { usePagedList } from "../api/hooks.ts";
import { path } from "../api/http.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { counted, number } from "../lib/format.ts";
import { IfOwnerAdmin, useOwner } from "../session/owner.tsx";
import { typeOfContact } from "../traffic/Rehearsal.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable, PagedTable } from "../ui/DataTable.tsx";
import { Hint } from "../ui/Empty.tsx";
import { Unset } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { pathOf } from "./dialogs.tsx";

/** The values that wait for approval, and those that have got it. */
export function Held({ list }: { list: BlockList }) {
  const [{ api }, dialogs, { approved = [] }] = [useOwner(), useDialogs(), list];
  const held = usePagedList<HeldValue>(`${pathOf(list)}/held`, undefined, 10);
  const approve = ({ type, value, clientCount }: HeldValue) =>
    dialogs.confirm(
      `Block ${defang(type, value)}?`,
      `It joins ${list.name} at once, and cuts off ${clientCount ? counted(clientCount, "client") : "many clients"} of our own.`,
      "Approve and block",
      () => api.post(`${pathOf(list)}/approved`, { value }),
    );
  const withdraw = (value: string) =>
    dialogs.confirm(
      "Withdraw this approval?",
      `If the value had been held, it leaves ${list.name} and waits again.`,
      "Withdraw it",
      () => api.delete(pathOf(list) + path`/approved/${value}`),
    );
  const heldColumns: Column<HeldValue>[] = [
    { title: "Value", fills: true, cell: ({ type, value }) => <IndicatorValue type={type} value={value} /> },
    { title: "Clients", numeric: true, cell: ({ clientCount }) => (clientCount ? number(clientCount) : <Unset />) },
    { title: "Held", titled: true, cell: ({ since }) => <Time at={since} /> },
    actionsColumn((one) => (
      <IfOwnerAdmin>
        <SmallButton icon={IconCheck} onClick={() => approve(one)}>
          Approve
        </SmallButton>
      </IfOwnerAdmin>
    )),
  ];
  const approvedColumns: Column<string>[] = [
    { title: "Value", fills: true, cell: (value) => <IndicatorValue type={typeOfContact(value)} value={value} /> },
    actionsColumn((value) => (
      <IfOwnerAdmin>
        <IconButton label="Withdraw the approval" icon={IconArrowBackUp} onClick={() => withdraw(value)} />
      </IfOwnerAdmin>
    )),
  ];
  return (
    <>
      <Panel title="Waiting for approval" count={held.paging.total}>
        <ListTable
          label="Values that wait for approval"
          {...held}
          columns={heldColumns}
          rowKey={({ id }) => id}
          empty={<Hint>No value waits for approval.</Hint>}
        />
      </Panel>
      {approved.length > 0 && (
        <Panel title="Approved" count={approved.length}>
          <PagedTable label="Approved values" rows={approved} size={5} columns={approvedColumns} rowKey={String} />
        </Panel>
      )}
    </>
  );
}
