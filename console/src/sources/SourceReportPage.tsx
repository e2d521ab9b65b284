import { SegmentedControl } from "@mantine/core";
import { IconScale } from "@tabler/icons-react";
import { useMemo } from "react";
import type { SourceScore } from "../../../src/features/source-report/schema.ts";
import { DAY } from "../../../src/values/time.ts";
import { useList } from "../api/hooks.ts";
import { useAddress } from "../lib/address.ts";
import { counted, number } from "../lib/format.ts";
import { type Column, PagedTable } from "../ui/DataTable.tsx";
import { Empty } from "../ui/Empty.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { Page } from "../ui/Page.tsx";
import { Panel } from "../ui/Panel.tsx";
import { OverlapChart } from "./OverlapChart.tsx";

const PERIODS = ["7", "30", "90", "365"];

const count = (title: string, read: (score: SourceScore) => number): Column<SourceScore> => ({
  title,
  numeric: true,
  cell: (score) => number(read(score)),
});

function lead({ medianLeadHours: hours }: SourceScore) {
  if (hours === null) return "–";
  if (hours < 1) return "under an hour";
  return hours < 48 ? counted(Math.round(hours), "hour") : counted(Math.round(hours / 24), "day");
}

const columns: Column<SourceScore>[] = [
  { title: "Source", fills: true, cell: ({ name }) => <span className="prose">{name}</span> },
  count("Live", ({ live }) => live),
  count("Unique", ({ unique }) => unique),
  count("First", ({ first }) => first),
  { title: "Median lead", numeric: true, cell: lead },
  count("Hits", ({ hits }) => hits),
  count("Unique hits", ({ uniqueHits }) => uniqueHits),
  count("False positives", ({ falsePositives }) => falsePositives),
  count("Warning-listed", ({ warningListed }) => warningListed),
];

export function SourceReportPage() {
  const [address, change] = useAddress();
  const days = PERIODS.find((period) => period === address.days) ?? "30";
  const since = useMemo(() => new Date(Date.now() - Number(days) * DAY).toISOString(), [days]);
  const report = useList<SourceScore>("/sourceReport", { since }, { keepPrevious: true });
  const period = (
    <SegmentedControl
      aria-label="Period"
      value={days}
      onChange={(picked) => change({ days: picked })}
      data={PERIODS.map((value) => ({ value, label: `${value} days` }))}
    />
  );
  return (
    <Page
      title="Source report"
      lead="Unique values have no other source, and first ones came before any other source had them. Hits are the times that you observed a source's values."
      actions={period}
    >
      <Loaded query={report}>
        {({ rows }) => (
          <>
            <Panel>
              {rows.length > 0 ? (
                <PagedTable label="Sources" rows={rows} size={25} columns={columns} rowKey={({ name }) => name} />
              ) : (
                <Empty icon={IconScale} title="No source has brought anything">
                  Import a file or add a feed, and this page compares them.
                </Empty>
              )}
            </Panel>
            <OverlapChart scores={rows} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
