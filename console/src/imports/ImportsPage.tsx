import { IconFileImport } from "@tabler/icons-react";
import type { Import, IntakeJob } from "../../../src/client/intake.ts";
import { usePagedList } from "../api/hooks.ts";
import { capital, number } from "../lib/format.ts";
import { StatusBadge } from "../ui/badges.tsx";
import { LinkButton } from "../ui/buttons.tsx";
import { type Column, ListTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Muted } from "../ui/Facts.tsx";
import { NameLink } from "../ui/NameLink.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Time } from "../ui/Time.tsx";
import { importTitle } from "./ImportPage.tsx";
import { isUnderWay, totalOf } from "./JobReport.tsx";

export const jobColumns: Column<IntakeJob>[] = [
  { title: "Status", cell: ({ status }) => <StatusBadge status={capital(status)} /> },
  { title: "Values", numeric: true, cell: (job) => number(totalOf(job)) },
  { title: "New", numeric: true, optional: true, cell: ({ created }) => number(created) },
  { title: "Rejected", numeric: true, optional: true, cell: ({ rejectedCount }) => number(rejectedCount) },
];

const columns: Column<Import>[] = [
  {
    title: "Source or file",
    fills: true,
    cell: (job) => <NameLink to={`/imports/${job.id}`} name={importTitle(job)} />,
  },
  { title: "Format", optional: true, cell: ({ format }) => <Muted>{format}</Muted> },
  ...jobColumns,
  { title: "By", optional: true, cell: ({ userName }) => <Muted>{userName}</Muted> },
  {
    title: "When",
    cell: ({ dateAdded }) => (
      <Muted>
        <Time at={dateAdded} />
      </Muted>
    ),
  },
];

export function ImportsPage() {
  const { list, paging } = usePagedList<Import>("/imports", {}, 25, { pollWhile: ({ rows }) => rows.some(isUnderWay) });
  const empty = (
    <Empty icon={IconFileImport} title="Nothing imported yet">
      Drop a vendor's report, a CSV or a STIX file here, and see a preview before anything is stored.
    </Empty>
  );
  return (
    <Page
      title="Imports"
      lead="Each file or pasted text that was read. Any of them can be undone."
      actions={<LinkButton to="/imports/new">New import</LinkButton>}
    >
      <Panel>
        <ListTable
          label="Imports"
          list={list}
          paging={paging}
          columns={columns}
          rowKey={({ id }) => id}
          empty={empty}
        />
      </Panel>
    </Page>
  );
}
