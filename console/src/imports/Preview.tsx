import type { Import } from "../../../src/client/intake.ts";
import type { SampleIndicator } from "../../../src/features/imports/options.ts";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { isUnderWay, JobReport, totalOf } from "./JobReport.tsx";

const columns: Column<SampleIndicator>[] = [
  { title: "Line", numeric: true, cell: ({ line }) => <Muted>{line}</Muted> },
  { title: "Value", fills: true, cell: ({ type, summary }) => <IndicatorValue type={type} value={summary} /> },
  { title: "Type", cell: ({ type }) => <Muted>{type}</Muted> },
];

export function Preview({ job }: { job: Import }) {
  const { sample = [], created, updated, unchanged } = job;
  const title = sample.length < totalOf(job) ? "The first values of each type" : "Values";
  return (
    <>
      <JobReport job={job} figures={{ New: created, "Held already": updated + unchanged }} />
      {!isUnderWay(job) && sample.length > 0 && (
        <Panel title={title}>
          <PagedTable label={title} rows={sample} columns={columns} rowKey={(_row, index) => index} size={15} />
        </Panel>
      )}
    </>
  );
}
