import { Badge, Checkbox, Group, Stack, Text, VisuallyHidden } from "@mantine/core";
import type { Import } from "../../../src/client/intake.ts";
import { capital, number } from "../lib/format.ts";
import { RehearsalPanel } from "../traffic/Rehearsal.tsx";
import { LabelBadge } from "../ui/badges.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { IndicatorValue } from "../ui/IndicatorValue.tsx";
import { Panel } from "../ui/Panel.tsx";
import { isUnderWay, JobReport, totalOf } from "./JobReport.tsx";

type Sample = NonNullable<Import["sample"]>[number];

interface Choice {
  /** The summaries of the values that are not to be imported. */
  leftOut: string[];
  setLeftOut(summaries: string[]): void;
}

const Verdict = ({ verdict = "malicious" }: { verdict?: string }) =>
  verdict === "malicious" ? (
    <Muted>Malicious</Muted>
  ) : (
    <Badge color="yellow" miw="max-content">
      {capital(verdict)}
    </Badge>
  );

const columnsFor = ({ leftOut, setLeftOut }: Choice): Column<Sample>[] => [
  {
    title: "Import",
    head: <VisuallyHidden>Import</VisuallyHidden>,
    cell: ({ summary }) => (
      <Checkbox
        size="xs"
        aria-label={`Include ${summary}`}
        checked={!leftOut.includes(summary)}
        onChange={({ target }) =>
          setLeftOut(target.checked ? leftOut.filter((other) => other !== summary) : [...leftOut, summary])
        }
      />
    ),
  },
  {
    title: "Value",
    fills: true,
    cell: ({ type, summary, file, line, description }) => (
      <>
        <IndicatorValue type={type} value={summary} />
        <Text size="xs" c="dimmed" lineClamp={2} className="prose" style={{ overflowWrap: "anywhere" }}>
          {[type, file ? `${file}, line ${line}` : `line ${line}`, description].filter(Boolean).join(" · ")}
        </Text>
      </>
    ),
  },
  { title: "Verdict", cell: ({ verdict }) => <Verdict verdict={verdict} /> },
  {
    title: "Marking",
    cell: ({ labels = [] }) => (
      <Stack gap={4} miw="max-content">
        {labels.map((name) => (
          <LabelBadge key={name} label={{ name }} short />
        ))}
      </Stack>
    ),
  },
];

function Totals({ job: { verdicts = {}, markings = {} } }: { job: Import }) {
  return (
    <Group gap={6} px="md" py="xs">
      <Muted>Verdicts:</Muted>
      {Object.entries(verdicts).map(([verdict, count]) => (
        <Badge key={verdict} variant="default">
          {capital(verdict)} {number(count)}
        </Badge>
      ))}
      <Muted>Only malicious values are blocked. Markings:</Muted>
      {Object.entries(markings).map(([name, count]) => (
        <Group key={name} gap={4}>
          <LabelBadge label={{ name }} short />
          {number(count)}
        </Group>
      ))}
      {Object.keys(markings).length === 0 && <Muted>none.</Muted>}
    </Group>
  );
}

const joinColumns: Column<NonNullable<Import["joins"]>[number]>[] = [
  {
    title: "The import says that these stored Files are the same file",
    fills: true,
    cell: ({ stored }) =>
      stored.map((summary) => (
        <div key={summary} className="value">
          {summary}
        </div>
      )),
  },
];

export function Preview({ job, ...choice }: { job: Import } & Choice) {
  const { sample = [], joins = [], created, updated, unchanged } = job;
  const title = sample.length < totalOf(job) ? "The first values of each type" : "Values";
  return (
    <>
      <JobReport job={job} figures={{ New: created, "Held already": updated + unchanged }} />
      <RehearsalPanel traffic={job.traffic} trafficCount={job.trafficCount} />
      {joins.length > 0 && (
        <Panel title="Files that would be joined" count={job.joinCount}>
          <PagedTable
            label="Files that would be joined"
            rows={joins}
            columns={joinColumns}
            rowKey={({ summary }) => summary}
            size={5}
          />
        </Panel>
      )}
      {!isUnderWay(job) && sample.length > 0 && (
        <Panel title={title} actions={<Muted>Untick a value to leave it out.</Muted>}>
          <Totals job={job} />
          <PagedTable
            label={title}
            rows={sample}
            columns={columnsFor(choice)}
            rowKey={(_row, index) => index}
            size={15}
          />
        </Panel>
      )}
    </>
  );
}
