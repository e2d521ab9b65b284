// The result for each file of an archive, a folder or a mail.
import type { IntakeJob } from "../../../src/client/intake.ts";
import { capital, number } from "../lib/format.ts";
import { StatusBadge } from "../ui/badges.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Panel } from "../ui/Panel.tsx";

type FileResult = NonNullable<IntakeJob["files"]>[number];

const columns: Column<FileResult>[] = [
  {
    title: "File",
    fills: true,
    cell: ({ name, reason, title }) => (
      <>
        <div className="value">{name}</div>
        <div className="prose">
          <Muted>{reason ?? title}</Muted>
        </div>
      </>
    ),
  },
  { title: "Format", optional: true, cell: ({ format }) => <Muted>{format}</Muted> },
  { title: "Values", numeric: true, cell: ({ indicators }) => (indicators ? number(indicators) : "") },
  { title: "Status", cell: ({ status }) => <StatusBadge status={capital(status)} /> },
];

export function Files({ job: { files = [], fileCount = 0 } }: { job: IntakeJob }) {
  if (files.length === 0) return null;
  const failedFirst = files.toSorted(
    (one, other) => Number(other.status === "failed") - Number(one.status === "failed"),
  );
  return (
    <Panel title={fileCount > files.length ? `Files, ${number(files.length)} of them` : "Files"} count={fileCount}>
      <PagedTable label="Files" rows={failedFirst} columns={columns} rowKey={(_row, index) => index} size={10} />
    </Panel>
  );
}
