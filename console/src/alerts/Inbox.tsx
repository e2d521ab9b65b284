import { Anchor, Badge, SegmentedControl } from "@mantine/core";
import { IconArrowBackUp, IconBellOff, IconCheck, IconChecks } from "@tabler/icons-react";
import type { Alert } from "../../../src/client/alerts.ts";
import { useAction, usePagedList } from "../api/hooks.ts";
import { useDialogs } from "../forms/dialogs.tsx";
import { useAddress } from "../lib/address.ts";
import { useOwner } from "../session/owner.tsx";
import { IconButton, SmallButton } from "../ui/buttons.tsx";
import { actionsColumn, type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { OwnerLink } from "../ui/OwnerLink.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { KINDS, kindOptions } from "./kinds.ts";

export const KindBadge = ({ alert: { kind, dismissed } }: { alert: Alert }) => (
  <Badge color={dismissed ? "gray" : KINDS[kind].color} miw="max-content">
    {KINDS[kind].label}
  </Badge>
);

/** Dismisses an unread alert, and makes a dismissed one unread. */
export function useDismissal({ id, dismissed }: Alert) {
  const { api } = useOwner();
  const target = `/alerts/${id}/dismissal`;
  const { mutate, isPending } = useAction(() => (dismissed ? api.delete(target) : api.post(target)));
  return { icon: dismissed ? IconArrowBackUp : IconCheck, loading: isPending, onClick: () => mutate() };
}

function DismissButton({ alert }: { alert: Alert }) {
  const label = alert.dismissed ? `Mark alert ${alert.id} as unread` : `Dismiss alert ${alert.id}`;
  return <IconButton label={label} {...useDismissal(alert)} />;
}

const columns: Column<Alert>[] = [
  { title: "Kind", cell: (alert) => <KindBadge alert={alert} /> },
  {
    title: "Alert",
    fills: true,
    cell: ({ id, text, dismissed }) => (
      <Anchor
        component={OwnerLink}
        to={`/alerts/${id}`}
        c={dismissed ? "dimmed" : "inherit"}
        className="prose"
        display="block"
        style={{ whiteSpace: "normal" }}
      >
        {text}
      </Anchor>
    ),
  },
  {
    title: "Raised",
    cell: ({ time }) => (
      <Muted>
        <Time at={time} />
      </Muted>
    ),
  },
];

export function Inbox() {
  const { api, canEdit } = useOwner();
  const dialogs = useDialogs();
  const [{ kind, show = "unread" }, change] = useAddress();
  const { list, paging } = usePagedList<Alert>("/alerts", { kind, includeDismissed: show === "all" });
  const rows = list.data?.rows ?? [];
  // What is raised while the dialog is open has not been seen, so it stays unread.
  const dismissAll = () =>
    dialogs.form("Dismiss these alerts?", {
      lead: "They are marked as read for the whole team, on this page and the later ones. They stay under All.",
      action: "Dismiss them",
      submit: () => api.post("/alerts/dismissal", undefined, { kind, upTo: rows[0]?.id }),
    });
  const empty = (
    <Empty icon={IconBellOff} title={show === "all" ? "No alerts" : "No unread alerts"}>
      Add a watch to be told of what arrives, and a channel to be told in a chat or by mail.
    </Empty>
  );
  return (
    <Panel
      title="Inbox"
      count={paging.total}
      actions={
        <>
          <SegmentedControl
            aria-label="Alerts to show"
            value={show}
            onChange={(value) => change({ show: value === "all" ? value : undefined })}
            data={[
              { value: "unread", label: "Unread" },
              { value: "all", label: "All" },
            ]}
          />
          <ChoiceFilter label="Kind" value={kind} options={kindOptions} onChange={(value) => change({ kind: value })} />
          {canEdit && rows.some(({ dismissed }) => !dismissed) && (
            <SmallButton icon={IconChecks} onClick={dismissAll}>
              Dismiss all
            </SmallButton>
          )}
        </>
      }
    >
      <ListTable
        label="Alerts"
        list={list}
        paging={paging}
        columns={canEdit ? [...columns, actionsColumn((alert: Alert) => <DismissButton alert={alert} />)] : columns}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Panel>
  );
}
