// What an import, its preview or a feed's run has found and done.
import { Alert, Badge, Group, Progress, SimpleGrid, Text } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import type { IntakeJob } from "../../../src/client/intake.ts";
import type { Rejection } from "../../../src/formats/reading/report.ts";
import { capital, number } from "../lib/format.ts";
import { LabelBadge } from "../ui/badges.tsx";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Muted } from "../ui/Facts.tsx";
import { Failure } from "../ui/Loaded.tsx";
import { Panel } from "../ui/Panel.tsx";
import { Stat } from "../ui/Stat.tsx";
import { Files } from "./Files.tsx";

export const isUnderWay = (job?: IntakeJob) => ["queued", "running", "undoing"].includes(job?.status ?? "");

export const totalOf = ({ counts }: IntakeJob) => Object.values(counts).reduce((sum, count) => sum + count, 0);

function JobProgress({ job: { status, progress } }: { job: IntakeJob }) {
  const { phase = "reading", done = 0, total } = progress ?? {};
  const words =
    status === "running"
      ? `${capital(phase)}: ${number(done)}${total ? ` of ${number(total)}` : ""}`
      : status === "queued"
        ? "Waiting for its turn"
        : "Undoing";
  return (
    <Panel padded>
      <Text role="status" mb="xs">
        {words}…
      </Text>
      <Progress aria-label="Progress" value={total ? (100 * done) / total : 100} animated={!total} />
    </Panel>
  );
}

export const rejectedColumns: Column<Rejection>[] = [
  { title: "Line", numeric: true, cell: ({ line }) => <Muted>{line}</Muted> },
  {
    title: "Text and reason",
    fills: true,
    cell: ({ text, reason }) => (
      <>
        <div className="value">{text}</div>
        <Muted>{reason}</Muted>
      </>
    ),
  },
];

export function JobReport({ job, figures }: { job: IntakeJob; figures: Record<string, number> }) {
  const { counts, notes, rejected = [], rejectedCount, failure } = job;
  if (isUnderWay(job)) return <JobProgress job={job} />;
  const hasFigures = !failure || totalOf(job) > 0;
  return (
    <>
      {failure && job.status !== "cancelled" && <Failure title="It failed" error={failure} />}
      {hasFigures && (
        <SimpleGrid cols={{ base: 2, sm: Object.keys(figures).length + 1 }}>
          {Object.entries({ ...figures, Rejected: rejectedCount }).map(([label, value]) => (
            <Stat key={label} label={label} value={value} />
          ))}
        </SimpleGrid>
      )}
      {hasFigures && (
        <Group gap={6}>
          <Muted>
            Read as {job.format}
            {job.encoding && ` (${job.encoding})`}:
          </Muted>
          {Object.entries({ ...counts, ...(job.groups > 0 && { Group: job.groups }) }).map(([type, count]) => (
            <Badge key={type} variant="default">
              {type} {number(count)}
            </Badge>
          ))}
          {totalOf(job) === 0 && <Muted>no indicator was found.</Muted>}
        </Group>
      )}
      {job.document && (
        <Group gap={6}>
          <Muted>Document:</Muted>
          <span className="prose">
            {[job.document.title, job.document.date?.slice(0, 10)].filter(Boolean).join(" · ")}
          </span>
          {job.document.label && <LabelBadge label={{ name: job.document.label }} short />}
        </Group>
      )}
      {notes.length > 0 && (
        <Alert color="gray" p="sm" role="note" icon={<IconInfoCircle size={18} aria-hidden />}>
          {notes.map(({ text, count, examples }) => (
            <div key={text} className="prose">
              {text} {count > 1 && `(${number(count)})`} <span className="value">{examples.join(", ")}</span>
            </div>
          ))}
        </Alert>
      )}
      <Files job={job} />
      {rejected.length > 0 && (
        <Panel
          title={
            rejectedCount > rejected.length ? `Rejected lines, the first ${number(rejected.length)}` : "Rejected lines"
          }
          count={rejectedCount}
        >
          <PagedTable
            label="Rejected lines"
            rows={rejected}
            columns={rejectedColumns}
            rowKey={(_row, index) => index}
            size={10}
          />
        </Panel>
      )}
    </>
  );
}
